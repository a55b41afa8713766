"""What the pipeline knows of any kind of channel."""

import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar

from flowai.engine.messages import Inbound, Outbound, Record, Sender
from flowai.engine.spec import Spec

if TYPE_CHECKING:
    from flowai.gateways.graph import GraphClient


class ChannelSpec(Spec):
    """A channel in the bot file. A credential that is left out keeps its stored value."""

    account_field: ClassVar[str]
    credential_fields: ClassVar[tuple[str, ...]] = ()

    type: str


@dataclass(frozen=True)
class Line:
    """A channel as workers hold it."""

    id: int
    router_id: str
    account: str
    gateway: "Gateway"
    spec: Any
    is_active: bool

    def session_id(self, address: str) -> str:
        return f"{self.gateway.prefix}-{self.account}-{address}"


@dataclass(slots=True)
class Incoming:
    account: str
    sender: Sender
    message: Inbound
    dedup_key: str
    """Equal for a redelivery of this message, and for nothing else."""


class Receipt(Record, kw_only=True):
    """What became of a message that was sent. One of the two ids says which."""

    message_id: str | None = None
    external_id: str = ""
    status: str
    at: int
    error_code: str = ""
    error: str = ""
    unreachable: str = ""
    """`windowClosed` or `undeliverable`, when nothing more can be said to this contact."""


@dataclass(slots=True)
class IncomingReceipt:
    account: str
    receipt: Receipt


class Outgoing(Record, kw_only=True):
    id: str
    channel_id: int
    to: Sender
    content: Outbound
    created_at: int
    locale: str
    last_incoming_id: str | None = None
    is_from_person: bool = False


class Remedy(Enum):
    GIVE_UP = auto()
    RETRY_A_FEW_TIMES = auto()
    RETRY = auto()
    """An outage or a rate limit, which will pass."""
    WAIT_FOR_OPERATOR = auto()
    """A dead token or a locked account: nothing will go out until someone mends it."""
    WAIT_FOR_RECEIPT = auto()
    """The request left and no answer came, so the message may have gone out."""


@dataclass(eq=False)
class SendFailed(Exception):
    remedy: Remedy
    code: str
    detail: str
    unreachable: str = ""


class Gateway:
    type: ClassVar[str]
    prefix: ClassVar[str]
    spec: ClassVar[builtins.type[ChannelSpec]]
    has_window: ClassVar[bool] = True
    """Whether the contact can be answered for 24 hours only."""

    def read(self, payload: Any) -> Iterator[Incoming | IncomingReceipt]:
        """The items of a webhook's body. It is not trusted yet, and may have any shape."""
        raise NotImplementedError

    def aliases(self, line: Line, sender: Sender) -> list[str]:
        """The names under which a router knows this person, the most dependable first."""
        return [f"{self.type}:{line.account}:{sender.user_id}"]

    def parts(self, outgoing: Outgoing) -> list[Any]:
        """The sends that one message takes, each within the channel's limits."""
        raise NotImplementedError

    async def send(self, graph: "GraphClient", line: Line, outgoing: Outgoing, part: Any) -> str:
        """Returns the channel's id for the part, or raises `SendFailed`."""
        raise NotImplementedError
