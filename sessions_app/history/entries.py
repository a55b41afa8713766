from typing import Any

import msgspec

from flowai.engine.effects import Effect
from flowai.engine.messages import Record, Sender
from flowai.gateways.gateway import Receipt


class MessageRow(Record, kw_only=True):
    id: str
    direction: str
    type: str
    text: str
    content: Any = None
    external_id: str = ""
    status: str = ""
    ticket_id: str | None = None
    author_id: int | None = None
    created_at: int
    window_expires_at: int | None = None


class Trace(Record, kw_only=True):
    event_id: str
    event: str = ""
    steps: str
    opening: str = ""


class Introduction(Record, kw_only=True):
    """A sender, to be matched to a Contact and a Chat or else given new ones."""

    router_id: str
    channel_id: int
    session_id: str
    aliases: list[str]
    sender: Sender
    contact_id: str
    chat_id: str


class FileNews(Record, kw_only=True):
    """A message's file has been fetched late, or given up."""

    message_id: str
    transcript: str = ""


class ChannelAlert(Record, kw_only=True):
    kind: str
    code: str = ""
    detail: str = ""


class Entry(Record, kw_only=True):
    """What one commit left."""

    at: int
    channel_id: int
    router_id: str = ""
    session_id: str = ""
    chat_id: str = ""
    contact_id: str = ""
    messages: list[MessageRow] = []
    receipts: list[Receipt] = []
    effects: list[Effect] = []
    files: list[FileNews] = []
    alerts: list[ChannelAlert] = []
    trace: Trace | None = None
    introduction: Introduction | None = None
    """The sender has shown a new alias or name during the session."""
    variables: dict[str, Any] | None = None
    """The session's, when a ticket is opened: distribution rules read them."""
    starts_conversation: bool = False
    """The first run of a session that begins in a flow, and not on a ticket that is still open."""

    parked: str | None = None
    """An item of a lane that kept killing its worker."""

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()
