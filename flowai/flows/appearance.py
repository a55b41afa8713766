"""How each kind of channel would show a message. The gateways fill this in, so that their limits stand once."""

from collections.abc import Iterable
from typing import Any, Protocol

from flowai.engine.messages import Outbound
from flowai.engine.wording import Phrase


class Appearance(Protocol):
    def preview(self, content: Outbound, locale: str) -> list[Any]:
        """The bodies that the channel would be sent."""

    def degradations(self, content: Outbound) -> Iterable[Phrase]:
        """Each way in which the message would not arrive as its author wrote it."""


APPEARANCES: dict[str, Appearance] = {}
