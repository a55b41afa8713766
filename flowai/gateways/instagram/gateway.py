from collections.abc import Iterator
from typing import IO, Any, Literal

from django.conf import settings

from flowai.engine.limits import DAY_MS, META_WINDOW_MS
from flowai.engine.messages import Outbound, Sender, Typing, type_of
from flowai.engine.wording import Phrase
from flowai.gateways.gateway import MB, Attachment, Format, Incoming, Line, Outgoing, Remedy, Report, SendFailed
from flowai.gateways.graph import FACEBOOK, AccountId, GraphClient, MetaGateway, MetaSpec
from flowai.gateways.instagram import errors, parsing, rendering
from flowai.gateways.payloads import text_at

_HUMAN_AGENT = {"messaging_type": "MESSAGE_TAG", "tag": "HUMAN_AGENT"}
_RECORDINGS_PER_SECOND = 10


class InstagramSpec(MetaSpec):
    account_field = "igUserId"

    type: Literal["instagram"]
    ig_user_id: AccountId
    page_id: AccountId | None = None
    """Set for an account that is connected through a Facebook Page, whose token `accessToken` then is."""
    human_agent_tag: bool = False


class Instagram(MetaGateway):
    type, prefix, spec, echoes_sends = "instagram", "ig", InstagramSpec, True
    formats = (
        Format("image", 8 * MB, ("image/jpeg", "image/png")),
        Format("audio", 25 * MB, ("audio/aac", "audio/mp4", "audio/wav")),
        Format("video", 25 * MB, ("video/mp4", "video/ogg", "video/x-msvideo", "video/quicktime", "video/webm")),
        Format("document", 25 * MB, ("application/pdf",)),
    )

    def host(self, line: Line) -> str:
        return FACEBOOK if line.spec.page_id else "https://graph.instagram.com"

    def read(self, payload: Any) -> Iterator[Incoming | Report]:
        return parsing.read(payload)

    def classify(self, http_status: int, error: dict[str, Any]) -> SendFailed:
        return errors.classify(http_status, error)

    async def name_of(self, graph: GraphClient, line: Line, sender: Sender) -> str:
        profile = await self.call(graph, line, "GET", sender.user_id, params={"fields": "name,username"})
        return (text_at(profile, "name") or text_at(profile, "username"))[:200]

    async def download(self, graph: GraphClient, line: Line, details: dict[str, Any], into: IO[bytes]) -> str:
        return await graph.files.download(details["url"], into)

    def reply_window_ms(self, line: Line) -> int:
        return 7 * DAY_MS if line.spec.human_agent_tag else META_WINDOW_MS

    def per_second(self, line: Line, content: Outbound) -> int:
        most = super().per_second(line, content)
        return min(most, _RECORDINGS_PER_SECOND) if type_of(content) in ("audio", "video") else most

    async def attach(self, graph: GraphClient, line: Line, attachment: Attachment) -> str:
        if not settings.FLOWAI_PUBLIC_URL:
            raise SendFailed(Remedy.GIVE_UP_AND_ALERT, "noPublicUrl", "")
        return settings.FLOWAI_PUBLIC_URL + attachment.signed_path

    def parts(self, outgoing: Outgoing) -> list[Any]:
        if isinstance(outgoing.content, Typing):
            return [{"sender_action": "typing_on"}]
        return [{"message": body} for body in rendering.render(outgoing.content, outgoing.file)]

    def degradations(self, content: Outbound) -> Iterator[Phrase]:
        return rendering.degradations(content)

    async def send(self, graph: GraphClient, line: Line, outgoing: Outgoing, part: Any) -> str:
        tag = _HUMAN_AGENT if outgoing.is_from_person and line.spec.human_agent_tag else {}
        body = {"recipient": {"id": outgoing.to.user_id}, **part, **tag}
        answer = await self.call(graph, line, "POST", f"{line.spec.page_id or line.account}/messages", json=body)
        return text_at(answer, "message_id")

    async def test(self, graph: GraphClient, line: Line) -> str:
        account = await self.call(graph, line, "GET", line.account, params={"fields": "username"})
        return f"@{text_at(account, 'username') or line.account}"

    async def renew_token(self, graph: GraphClient, line: Line) -> str:
        query = {"grant_type": "ig_refresh_token", "access_token": line.spec.access_token}
        answer = await self.call(graph, line, "GET", "refresh_access_token", is_versioned=False, params=query)
        if not (token := text_at(answer, "access_token")):
            raise SendFailed(Remedy.RETRY, "noAnswer", "")
        return token
