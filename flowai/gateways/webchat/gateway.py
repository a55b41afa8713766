from hashlib import sha256
from typing import Annotated, Any, Literal

import msgspec
from channels.layers import get_channel_layer
from pydantic import BeforeValidator, Field

from flowai.engine.spec import Name
from flowai.gateways.gateway import ChannelSpec, Gateway, Line, Outgoing
from flowai.gateways.graph import GraphClient

Origin = Annotated[
    str,
    Field(pattern=r"^(\*|https?://[^/\s]+)$"),
    BeforeValidator(lambda origin: origin.lower().rstrip("/") if isinstance(origin, str) else origin),
]


class WebChatSpec(ChannelSpec):
    account_field = "id"

    type: Literal["webchat"]
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]
    title: Name | None = None
    allowed_origins: list[Origin] = []


def visitor_group(line: Line, user_id: str) -> str:
    """Every socket that one visitor has open."""
    return "visitor." + sha256(f"{line.id} {user_id}".encode()).hexdigest()


def frame_of(message_id: str, direction: str, at: int, content: Any) -> dict[str, Any]:
    return {"id": message_id, "direction": direction, "at": at, "content": content}


class WebChat(Gateway):
    type, prefix, spec, has_window = "webchat", "wc", WebChatSpec, False

    def parts(self, outgoing: Outgoing) -> list[Any]:
        return [frame_of(outgoing.id, "out", outgoing.created_at, msgspec.to_builtins(outgoing.content))]

    async def send(self, graph: GraphClient, line: Line, outgoing: Outgoing, part: Any) -> str:
        # A visitor who is not connected finds the message in the history.
        await get_channel_layer().group_send(
            visitor_group(line, outgoing.to.user_id), {"type": "chat.message", "message": part}
        )
        return ""
