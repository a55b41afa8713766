from hashlib import sha256
from typing import Annotated, Any, Literal

import msgspec
from channels.layers import get_channel_layer
from pydantic import BeforeValidator, Field

from flowai.engine.spec import Name
from flowai.gateways.gateway import MB, ChannelSpec, Format, Gateway, Line, Outgoing
from flowai.gateways.graph import Credential, GraphClient

Origin = Annotated[
    str,
    Field(pattern=r"^(\*|https?://[a-z0-9_.:\[\]-]+)$"),
    BeforeValidator(lambda origin: origin.lower().rstrip("/") if isinstance(origin, str) else origin),
]

# What a browser shows or plays without running anything in it.
IMAGES = ("image/jpeg", "image/png", "image/gif", "image/webp")
SOUNDS = ("audio/aac", "audio/mpeg", "audio/mp4", "audio/ogg", "audio/wav", "audio/webm")
VIDEOS = ("video/mp4", "video/webm", "video/ogg", "video/quicktime", "video/3gpp")
MAX_UPLOAD_BYTES = 25 * MB


class WebChatSpec(ChannelSpec):
    account_field, credential_fields, needs_credentials = "id", ("identitySecret",), False

    type: Literal["webchat"]
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]
    title: Name | None = None
    color: Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")] = "#0f766e"
    allowed_origins: list[Origin] = []
    messages_per_minute: Annotated[int, Field(gt=0, le=10**6)] = 60
    identity_secret: Annotated[Credential, Field(min_length=16)] | None = Field(None, repr=False)


def visitor_group(line: Line, user_id: str) -> str:
    """Every socket that one visitor has open."""
    return "visitor." + sha256(f"{line.id} {user_id}".encode()).hexdigest()


def frame_of(message_id: str, direction: str, at: int, content: Any, file_url: str = "") -> dict[str, Any]:
    content = content | {"url": file_url} if file_url else content
    return {"id": message_id, "direction": direction, "at": at, "content": content}


class WebChat(Gateway):
    type, prefix, spec, has_window = "webchat", "wc", WebChatSpec, False
    formats = tuple(
        Format(kind, MAX_UPLOAD_BYTES, types)
        for kind, types in {"image": IMAGES, "audio": SOUNDS, "video": VIDEOS, "document": ()}.items()
    )

    def parts(self, outgoing: Outgoing) -> list[Any]:
        return [frame_of(outgoing.id, "out", outgoing.created_at, msgspec.to_builtins(outgoing.content), outgoing.file)]

    async def send(self, graph: GraphClient, line: Line, outgoing: Outgoing, part: Any) -> str:
        # A visitor who is not connected finds the message in the history.
        await get_channel_layer().group_send(
            visitor_group(line, outgoing.to.user_id), {"type": "chat.message", "message": part}
        )
        return ""
