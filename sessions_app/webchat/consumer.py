from typing import Annotated, Any

import msgspec
from channels.generic.websocket import AsyncWebsocketConsumer

from flowai.base.clock import as_ms, now_ms
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES, report_outage
from flowai.base.sockets import REFUSED, is_from_own_page, origin_of
from flowai.engine.messages import MEDIA_TYPES, Inbound, Record
from flowai.gateways.gateway import Line
from flowai.gateways.webchat.gateway import frame_of, visitor_group
from sessions_app.history.writer import wait_until_written
from sessions_app.media.files import signed_path
from sessions_app.models import Message
from sessions_app.pipeline.intake import Intake
from sessions_app.store.inbox import OverQuota
from sessions_app.webchat.visitors import ChatClosed, ClientId, Credentials, Impostor, Visitor

MAX_TEXT_CHARS = 4_096
_HISTORY_MESSAGES = 200
_TRY_LATER = 1013


class Hello(Credentials, tag_field="type", tag="hello", kw_only=True):
    pass


class Say(Record, tag_field="type", tag="say", kw_only=True):
    id: ClientId
    text: Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TEXT_CHARS)]
    option_id: Annotated[str, msgspec.Meta(max_length=MAX_TEXT_CHARS)] | None = None


_decode = msgspec.json.Decoder(Hello | Say).decode


class VisitorConsumer(AsyncWebsocketConsumer):
    visitor: Visitor | None = None

    async def connect(self) -> None:
        intake = Intake.current()
        await intake.catalog.catch_up()
        line = intake.lines.find("webchat", self.scope["url_route"]["kwargs"]["channel_id"])
        allowed = {origin_of(self.scope), "*"} & set(line.spec.allowed_origins if line else ())
        # A native app sends no origin, and unlike a foreign page it has no browser's cookies or network to borrow.
        if line and (allowed or is_from_own_page(self.scope) or not origin_of(self.scope)):
            self.line = line
            await self.accept()
        else:
            await self.close()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            frame = _decode(text_data or "")
        except (msgspec.DecodeError, RecursionError) as error:
            return await self._send(type="error", code="badFrame", detail=str(error))
        try:
            if isinstance(frame, Hello):
                await self._greet(frame)
            elif self.visitor:
                await self._store(self.visitor, frame)
            else:
                await self._send(type="error", code="helloFirst", id=frame.id)
        except OverQuota:
            await self._send(type="error", code="tooFast", id=getattr(frame, "id", None))
        except Impostor:
            await self._send(type="error", code="badIdentity")
            await self.close(REFUSED)
        except ChatClosed:
            await self.close(REFUSED)
        except OUTAGES as error:
            report_outage("The web chat", error)
            await self.close(_TRY_LATER)

    async def chat_message(self, event: dict[str, Any]) -> None:
        await self._send(type="message", message=event["message"])

    async def _greet(self, hello: Hello) -> None:
        visitor = self.visitor or Visitor.of(self.line, hello, self.scope)
        line, is_first = await visitor.spend("hello"), self.visitor is None
        if is_first:
            # Before the history is read, so that nothing falls between the two.
            self.visitor, self.groups = visitor, [visitor_group(line, visitor.sender.user_id)]
            await self.channel_layer.group_add(self.groups[0], self.channel_name)
        messages = [] if is_first and visitor.is_new else await _history(line, visitor.sender.user_id)
        await self._send(type="welcome", visitor=visitor.token, messages=messages)

    async def _store(self, visitor: Visitor, said: Say) -> None:
        message = Inbound(
            external_id=said.id,
            type="text" if said.option_id is None else "interactive",
            sent_at=now_ms(),
            text=said.text,
            choice_id=said.option_id,
            is_tap=said.option_id is not None,
        )
        await visitor.spend("say", message)
        await self._send(type="stored", id=said.id)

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
    content, is_own = message.content or {}, message.direction == Message.Direction.IN
    if is_own and message.type in MEDIA_TYPES:
        content = {"type": "media", "kind": message.type, "filename": content["details"]["filename"]}
    elif is_own or not content:
        content = {"type": "text", "text": message.text}
    link = signed_path(message.id) if content["type"] == "media" and not content.get("url") else ""
    id = message.external_id if is_own else str(message.id)
    return frame_of(id, message.direction, as_ms(message.created_at), content, link)
