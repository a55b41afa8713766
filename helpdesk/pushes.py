"""Hints to open pages that something has changed. They carry ids only: a page reads the rest through the API."""

from collections import defaultdict
from collections.abc import Iterable

from flowai.base.live import push
from helpdesk.models import Ticket

SUPERVISORS = "helpdesk.supervisors"
"""Hears of every ticket and every attendant."""


def queue_group(queue_id: int) -> str:
    return f"helpdesk.queue.{queue_id}"


def user_group(user_id: int) -> str:
    return f"helpdesk.user.{user_id}"


def audience(ticket: Ticket) -> set[str]:
    groups = {SUPERVISORS}
    if ticket.queue_id:
        groups.add(queue_group(ticket.queue_id))
    if ticket.assignee_id:
        groups.add(user_group(ticket.assignee_id))
    return groups


def tickets_changed(audiences: Iterable[tuple[Ticket, set[str]]], moved: bool) -> None:
    """`moved` says that a ticket may have entered or left a list."""
    heard: dict[str, list[Ticket]] = defaultdict(list)
    for ticket, groups in audiences:
        for group in groups:
            heard[group].append(ticket)
    for group, tickets in heard.items():
        push(group, {"type": "tickets", "ids": [ticket.id for ticket in tickets], "moved": moved})


def hint_at(tickets: Iterable[Ticket]) -> None:
    """For a change to what tickets show, and not to the tickets themselves."""
    tickets_changed(((ticket, audience(ticket)) for ticket in tickets), moved=False)


def attendant_changed(user_id: int) -> None:
    for group in (SUPERVISORS, user_group(user_id)):
        push(group, {"type": "attendant", "id": user_id})
