import secrets
import time
from typing import Annotated, Any

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer
from django.core import signing

from flowai.base.clock import as_ms, now_ms
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES, report_outage
from flowai.base.sockets import REFUSED, is_from_own_page, origin_of
from flowai.engine.messages import Inbound, Record, Sender
from flowai.gateways.gateway import Incoming, Line
from flowai.gateways.webchat.gateway import frame_of, visitor_group
from sessions_app.history.writer import wait_until_written
from sessions_app.models import Message
from sessions_app.pipeline.intake import Intake

MAX_TEXT_CHARS = 4_096
FRAMES_PER_MINUTE = 120
_HISTORY_MESSAGES = 200
_TRY_LATER = 1013


class _Frame(Record, tag_field="type", tag=str.lower):
    pass


class Hello(_Frame, kw_only=True):
    visitor: str | None = None


class Say(_Frame, kw_only=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,64}\Z")]
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TEXT_CHARS)]
    option_id: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARS)] | None = None


_decode = msgspec.json.Decoder(Hello | Say).decode


class VisitorConsumer(AsyncWebsocketConsumer):
    user_id = ""
    _minute, _frames = 0, 0

    async def connect(self) -> None:
        self.intake = Intake.current()
        await self.intake.catalog.catch_up()
        line = self._line()
        allowed = {origin_of(self.scope), "*"} & set(line.spec.allowed_origins if line else ())
        # A native app sends no origin, and unlike a foreign page it has no browser's cookies or network to borrow.
        if line and (allowed or is_from_own_page(self.scope) or not origin_of(self.scope)):
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            frame = _decode(text_data or "")
        except msgspec.DecodeError as error:
            return await self._send(type="error", code="badFrame", detail=str(error))
        if self._is_flooding():
            return await self._send(type="error", code="tooFast", id=getattr(frame, "id", None))
        try:
            if isinstance(frame, Hello):
                await self._greet(frame)
            elif self.user_id:
                await self._store(frame)
            else:
                await self._send(type="error", code="helloFirst", id=frame.id)
        except OUTAGES as error:
            report_outage("The web chat", error)
            await self.close(_TRY_LATER)

    async def chat_message(self, event: dict[str, Any]) -> None:
        await self._send(type="message", message=event["message"])

    async def _greet(self, hello: Hello) -> None:
        if not (line := self._line()):
            return await self.close(REFUSED)
        signer = signing.Signer(salt=f"webchat {line.account}")
        is_new = False
        if not self.user_id:
            try:
                self.user_id = signer.unsign(hello.visitor or "")
            except signing.BadSignature:
                self.user_id, is_new = secrets.token_hex(12), True
            # Before the history is read, so that nothing falls between the two.
            self.groups = [visitor_group(line, self.user_id)]
            await self.channel_layer.group_add(self.groups[0], self.channel_name)
        messages = [] if is_new else await _history(line, self.user_id)
        await self._send(type="welcome", visitor=signer.sign(self.user_id), messages=messages)

    async def _store(self, said: Say) -> None:
        message = Inbound(
            external_id=said.id,
            type="text" if said.option_id is None else "interactive",
            sent_at=now_ms(),
            text=said.text,
            choice_id=said.option_id,
            is_tap=said.option_id is not None,
        )
        while line := self._line():
            incoming = Incoming(line.account, Sender(user_id=self.user_id), message, f"{self.user_id} {said.id}")
            if await self.intake.store([(line, incoming)]):
                return await self._send(type="stored", id=said.id)
            await self.intake.catalog.catch_up()
        await self.close(REFUSED)

    def _line(self) -> Line | None:
        return self.intake.lines.find("webchat", self.scope["url_route"]["kwargs"]["channel_id"])

    def _is_flooding(self) -> bool:
        minute = int(time.monotonic() // 60)
        self._minute, self._frames = minute, self._frames + 1 if minute == self._minute else 1
        return self._frames > FRAMES_PER_MINUTE

    async def _send(self, **frame: Any) -> None:
        await self.send(msgspec.json.encode(frame).decode())


async def _history(line: Line, user_id: str) -> list[dict[str, Any]]:
    await wait_until_written()
    stored = Message.objects.filter(chat__session_id=line.session_id(user_id), chat__channel_id=line.id)
    try:
        latest: list[Message] = await in_thread(list, stored.order_by("-position")[:_HISTORY_MESSAGES])
    except OUTAGES as error:
        # The conversation itself needs no PostgreSQL.
        report_outage("The web chat's history", error)
        return []
    return [_frame(message) for message in reversed(latest)]


def _frame(message: Message) -> dict[str, Any]:
    as_text, at = {"type": "text", "text": message.text}, as_ms(message.created_at)
    if message.direction == Message.Direction.IN:
        return frame_of(message.external_id, "in", at, as_text)
    return frame_of(str(message.id), "out", at, message.content or as_text)
