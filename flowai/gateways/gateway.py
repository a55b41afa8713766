"""What the pipeline knows of any kind of channel."""

import builtins
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import IO, TYPE_CHECKING, Any, ClassVar

from flowai.engine.limits import META_WINDOW_MS
from flowai.engine.messages import Inbound, Outbound, Record, Sender
from flowai.engine.spec import Spec
from flowai.engine.wording import Phrase

if TYPE_CHECKING:
    from flowai.gateways.graph import GraphClient

MB = 2**20


class ChannelSpec(Spec):
    """A channel in the bot file. A credential that is left out keeps its stored value."""

    account_field: ClassVar[str]
    credential_fields: ClassVar[tuple[str, ...]] = ()
    needs_credentials: ClassVar[bool] = True

    type: str
    merge_texts: bool = False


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
    id: str | None = None
    """The Message's, when its file has been stored under it already."""


def former_identity(message: Inbound) -> Sender | None:
    """Who the sender was, if the message says that their number or their id has changed."""
    former = message.details.get("previous")
    return Sender(phone=former["phone"], user_id=former["userId"]) if former else None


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
    covers_earlier: bool = False
    is_passing: bool = False
    """The channel took the message and then failed, for a cause that another try may not meet."""


class Remedy(Enum):
    GIVE_UP = auto()
    GIVE_UP_AND_ALERT = auto()
    """Only this message is refused, for a cause that the operator can mend."""
    RETRY_A_FEW_TIMES = auto()
    RETRY = auto()
    """An outage or a rate limit, which will pass."""
    RETRY_SLOWLY = auto()
    """A quota, which takes longer to pass."""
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


@dataclass(slots=True)
class Report:
    """What a webhook tells of a message that was sent, or of the channel itself."""

    account: str
    receipt: Receipt | None = None
    failure: SendFailed | None = None


class Outgoing(Record, kw_only=True):
    id: str
    channel_id: int
    to: Sender
    content: Outbound
    """Media with no URL stands for the file that is stored under this message's id."""
    created_at: int
    locale: str
    last_incoming_id: str | None = None
    is_from_person: bool = False
    file: str = ""
    """What `Gateway.attach` gave for that file."""


@dataclass(frozen=True)
class Attachment:
    name: str
    mime_type: str
    read: Callable[[], bytes]
    signed_path: str


@dataclass(frozen=True)
class Format:
    """Files that a channel can send. No `mime_types` means any."""

    kind: Any
    max_bytes: int
    mime_types: tuple[str, ...] = ()


class Gateway:
    type: ClassVar[str]
    prefix: ClassVar[str]
    spec: ClassVar[builtins.type[ChannelSpec]]
    formats: ClassVar[tuple[Format, ...]]
    has_window: ClassVar[bool] = True
    """Whether the contact can be answered only for a time after they wrote."""
    echoes_sends: ClassVar[bool] = False
    """Whether what FlowAI sends comes back in a webhook."""
    reorders_media: ClassVar[bool] = False
    """Whether a text can overtake the file before it."""

    def read(self, payload: Any) -> Iterator[Incoming | Report]:
        """The items of a webhook's body. It is not trusted yet, and may have any shape."""
        raise NotImplementedError

    def aliases(self, line: Line, sender: Sender) -> list[str]:
        """The names under which a router knows this person, the most dependable first."""
        return [f"{self.type}:{line.account}:{sender.user_id}"]

    def addresses(self, sender: Sender) -> list[str]:
        """What this person's session id may end in. A new session takes the first."""
        return [sender.user_id]

    async def name_of(self, graph: "GraphClient", line: Line, sender: Sender) -> str:
        """For a channel whose webhooks carry no name. Raises `SendFailed`."""
        return ""

    async def download(self, graph: "GraphClient", line: Line, details: dict[str, Any], into: IO[bytes]) -> str:
        """Fetches the file of a message with these `details`. Returns its MIME type, or raises `SendFailed`."""
        raise NotImplementedError

    def reply_window_ms(self, line: Line) -> int | None:
        """For how long after the contact's last message a person may answer. None means for ever."""
        return META_WINDOW_MS if self.has_window else None

    def per_second(self, line: Line, content: Outbound) -> int:
        """How many messages like this one the channel may send. 0 means any number."""
        return 0

    async def attach(self, graph: "GraphClient", line: Line, attachment: Attachment) -> str:
        """How a message is to refer to a stored file. Raises `SendFailed`."""
        return attachment.signed_path

    def parts(self, outgoing: Outgoing) -> list[Any]:
        """The sends that one message takes, each within the channel's limits."""
        raise NotImplementedError

    def preview(self, content: Outbound, locale: str) -> list[Any]:
        return self.parts(Outgoing(id="", channel_id=0, to=Sender(), content=content, created_at=0, locale=locale))

    def degradations(self, content: Outbound) -> Iterable[Phrase]:
        """How the channel falls short of what the author wrote."""
        return ()

    async def send(self, graph: "GraphClient", line: Line, outgoing: Outgoing, part: Any) -> str:
        """Returns the channel's id for the part, or raises `SendFailed`."""
        raise NotImplementedError

    async def test(self, graph: "GraphClient", line: Line) -> str:
        """The name of the account that the credentials open. Raises `SendFailed`."""
        return line.account
