"""Suggested replies. The helpdesk writes none: a higher layer registers what does."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from helpdesk.models import Ticket


@dataclass(frozen=True)
class _Source:
    is_available: Callable[[Ticket], bool]
    write: Callable[[Ticket], str]


_sources: list[_Source] = []


def register(is_available: Callable[[Ticket], bool], write: Callable[[Ticket], str]) -> None:
    """`is_available` is asked whenever a ticket is shown. `write` runs outside any transaction, and may refuse."""
    _sources.append(_Source(is_available, write))


def is_available(ticket: Ticket) -> bool:
    return any(source.is_available(ticket) for source in _sources)


def suggest(ticket: Ticket) -> str:
    for source in _sources:
        if source.is_available(ticket):
            return source.write(ticket)
    raise Refused("noSuggestion", _("No AI agent can suggest a reply for this ticket."))
