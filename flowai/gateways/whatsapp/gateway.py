import asyncio
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any, Literal

import aiohttp

from flowai.engine.messages import Outbound, Sender, Typing
from flowai.engine.wording import Phrase
from flowai.gateways.gateway import MB, Attachment, Format, Incoming, Line, Outgoing, Remedy, Report, SendFailed
from flowai.gateways.graph import AccountId, GraphClient, MetaGateway, MetaSpec
from flowai.gateways.payloads import object_at, objects_at, text_at
from flowai.gateways.whatsapp import errors, parsing, rendering
from flowai.gateways.whatsapp.phones import canonical_phone

_UPLOAD_TIMEOUT = aiohttp.ClientTimeout(total=300, connect=5)
_MAX_TEMPLATE_PAGES = 100
_OFFICE = "application/vnd.openxmlformats-officedocument"
_DOCUMENTS = (
    *("application/pdf", "text/plain", "application/msword", "application/vnd.ms-excel"),
    *("application/vnd.ms-powerpoint", f"{_OFFICE}.wordprocessingml.document", f"{_OFFICE}.spreadsheetml.sheet"),
    f"{_OFFICE}.presentationml.presentation",
)


class WhatsAppSpec(MetaSpec):
    account_field = "phoneNumberId"

    type: Literal["whatsapp"]
    phone_number_id: AccountId
    business_account_id: AccountId | None = None


class WhatsApp(MetaGateway):
    type, prefix, spec, reorders_media = "whatsapp", "wa", WhatsAppSpec, True
    formats = (
        Format("image", 5 * MB, ("image/jpeg", "image/png")),
        Format("audio", 16 * MB, ("audio/aac", "audio/amr", "audio/mpeg", "audio/mp4", "audio/ogg")),
        Format("video", 16 * MB, ("video/mp4", "video/3gpp")),
        Format("document", 100 * MB, _DOCUMENTS),
    )

    def read(self, payload: Any) -> Iterator[Incoming | Report]:
        return parsing.read(payload)

    def classify(self, http_status: int, error: dict[str, Any]) -> SendFailed:
        return errors.classify(http_status, error)

    def aliases(self, line: Line, sender: Sender) -> list[str]:
        # Not tied to the line: one person is one contact on all of a router's numbers.
        names = ("whatsapp", sender.user_id), ("phone", canonical_phone(sender.phone))
        return [f"{kind}:{value}" for kind, value in names if value]

    def addresses(self, sender: Sender) -> list[str]:
        return [name for name in dict.fromkeys((sender.phone, canonical_phone(sender.phone), sender.user_id)) if name]

    async def download(self, graph: GraphClient, line: Line, details: dict[str, Any], into: IO[bytes]) -> str:
        # The URL in a webhook lasts five minutes, and the id seven days.
        if not (media_id := details.get("mediaId", "")).isalnum():
            raise SendFailed(Remedy.GIVE_UP, "noFile", "")
        media = await self.call(graph, line, "GET", media_id)
        served_as = await graph.files.download(text_at(media, "url"), into, line.spec.access_token)
        return text_at(media, "mime_type") or details.get("mimeType") or served_as

    async def attach(self, graph: GraphClient, line: Line, attachment: Attachment) -> str:
        form = aiohttp.FormData({"messaging_product": "whatsapp", "type": attachment.mime_type})
        content = BytesIO(await asyncio.to_thread(attachment.read))
        form.add_field("file", content, filename=attachment.name, content_type=attachment.mime_type)
        answer = await self.call(graph, line, "POST", f"{line.account}/media", data=form, timeout=_UPLOAD_TIMEOUT)
        return text_at(answer, "id")

    def parts(self, outgoing: Outgoing) -> list[Any]:
        if isinstance(outgoing.content, Typing):
            # The indicator hangs on a message of the contact's.
            shown = {"status": "read", "message_id": outgoing.last_incoming_id, "typing_indicator": {"type": "text"}}
            return [shown] if outgoing.last_incoming_id else []
        to = {"to": f"+{outgoing.to.phone}"} if outgoing.to.phone else {"recipient": outgoing.to.user_id}
        head = {"recipient_type": "individual", "biz_opaque_callback_data": outgoing.id, **to}
        return [head | body for body in rendering.render(outgoing.content, outgoing.locale, outgoing.file)]

    def preview(self, content: Outbound, locale: str) -> list[Any]:
        return rendering.render(content, locale)

    def degradations(self, content: Outbound) -> Iterator[Phrase]:
        return rendering.degradations(content)

    async def send(self, graph: GraphClient, line: Line, outgoing: Outgoing, part: Any) -> str:
        body = {"messaging_product": "whatsapp", **part}
        answer = await self.call(graph, line, "POST", f"{line.account}/messages", json=body)
        return next((text_at(message, "id") for message in objects_at(answer, "messages")), "")

    async def test(self, graph: GraphClient, line: Line) -> str:
        fields = ("verified_name", "display_phone_number")
        number = await self.call(graph, line, "GET", line.account, params={"fields": ",".join(fields)})
        return " ".join(text_at(number, field) for field in fields).strip() or line.account

    async def templates(self, graph: GraphClient, line: Line) -> list[dict[str, Any]]:
        found, query = [], {"fields": "name,language,status,category,components", "limit": "100"}
        for _ in range(_MAX_TEMPLATE_PAGES):
            page = await self.call(
                graph, line, "GET", f"{line.spec.business_account_id}/message_templates", params=query
            )
            found += objects_at(page, "data")
            if not object_at(page, "paging").get("next"):
                break
            query["after"] = text_at(object_at(page, "paging", "cursors"), "after")
        return found
