"""Who a visitor is, and how much they may send. The counts are in Redis, so a new socket starts none afresh."""

import hmac
import secrets
from dataclasses import dataclass
from ipaddress import ip_network
from typing import Annotated, Any

import msgspec
from django.core import signing

from flowai.engine.limits import HOUR_MS, MINUTE_MS
from flowai.engine.messages import Inbound, Record, Sender
from flowai.gateways.gateway import Incoming, Line
from sessions_app.pipeline.intake import Intake
from sessions_app.store.inbox import Quota

HELLOS_PER_MINUTE, FILES_PER_HOUR = 60, 20
# Anyone can become a new visitor, so each address has a limit too, with room for an office behind it.
_VISITORS_PER_ADDRESS = {"hello": 10, "say": 10, "file": 3}

ClientId = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{1,64}\Z")]


class Credentials(Record, kw_only=True):
    visitor: str | None = None
    user_id: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_.@+|:=-]{1,128}\Z")] | None = None
    user_hash: str = ""
    name: Annotated[str, msgspec.Meta(max_length=200)] = ""


class Impostor(Exception):
    """The site has not vouched for this user id."""


class ChatClosed(Exception):
    pass


@dataclass(frozen=True)
class Visitor:
    channel: str
    sender: Sender
    token: str | None
    """For a vouched user there is none, so that signing out of the site also ends their access."""
    address: str
    is_new: bool = False

    @classmethod
    def of(cls, line: Line, credentials: Credentials, scope: Any) -> "Visitor":
        address = _network_of(scope)
        if credentials.user_id:
            if not _is_vouched_for(line, credentials.user_id, credentials.user_hash):
                raise Impostor
            return cls(
                line.account, Sender(user_id=f"user.{credentials.user_id}", name=credentials.name), None, address
            )
        signer = signing.Signer(salt=f"webchat {line.account}")
        try:
            user_id, is_new = signer.unsign(credentials.visitor or ""), False
        except signing.BadSignature:
            user_id, is_new = secrets.token_hex(12), True
        return cls(line.account, Sender(user_id=user_id), signer.sign(user_id), address, is_new)

    async def spend(self, action: str, message: Inbound | None = None, message_id: str | None = None) -> Line:
        """Counts one `hello`, `say` or `file`, and stores its message. Raises `OverQuota` or `ChatClosed`."""
        intake = Intake.current()
        while line := intake.lines.find("webchat", self.channel):
            key = message and f"{self.sender.user_id} {message.external_id}"
            items = [(line, Incoming(line.account, self.sender, message, key, message_id))] if message and key else []
            if await intake.store(items, self._quotas(line, action)):
                return line
            await intake.catalog.catch_up()
        raise ChatClosed

    def _quotas(self, line: Line, action: str) -> list[Quota]:
        limit, ms = {
            "hello": (HELLOS_PER_MINUTE, MINUTE_MS),
            "say": (line.spec.messages_per_minute, MINUTE_MS),
            "file": (FILES_PER_HOUR, HOUR_MS),
        }[action]
        shares = (self.sender.user_id, 1), (self.address, _VISITORS_PER_ADDRESS[action])
        return [Quota(key=f"{line.id}:{action}:{who}", limit=limit * share, ms=ms) for who, share in shares]


def _is_vouched_for(line: Line, user_id: str, user_hash: str) -> bool:
    if not (secret := line.spec.identity_secret):
        return False
    expected = hmac.digest(secret.encode(), user_id.encode(), "sha256").hex()
    return hmac.compare_digest(expected.encode(), user_hash.lower().encode())


def _network_of(scope: Any) -> str:
    """One IPv6 subscriber has a whole /64."""
    host = (scope.get("client") or [""])[0]
    try:
        return str(ip_network(f"{host}/64", strict=False)) if ":" in host and "." not in host else host
    except ValueError:
        return host[:50]
