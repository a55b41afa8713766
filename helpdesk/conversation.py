"""All that was said in a ticket's chat, by the bot and on earlier tickets too."""

from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from helpdesk import tickets
from helpdesk.access import visible_tickets
from helpdesk.changes import Kind
from helpdesk.models import Ticket, TicketEvent
from helpdesk.models.people import name_of
from sessions_app import descriptions
from sessions_app.console.bots import current_bot
from sessions_app.models import Message

PAGE_SIZE = 50
_NEWER_PAGE_SIZE = 200


@dataclass(frozen=True)
class Page:
    messages: list[Message]
    events: list[TicketEvent]
    """The notes and the actions of the same stretch of time, on the tickets that the reader may see."""
    has_more: bool


def read(ticket: Ticket, user: Any, before: int | None = None, after: int | None = None) -> Page:
    """The messages next to a position, oldest first. Without one, the latest."""
    in_chat = Message.objects.filter(chat_id=ticket.chat_id).select_related("author")
    if after is None:
        older = in_chat if before is None else in_chat.filter(position__lt=before)
        found = list(older.order_by("-position")[: PAGE_SIZE + 1])
        messages = found[:PAGE_SIZE][::-1]
    else:
        found = list(in_chat.filter(position__gt=after).order_by("position")[: _NEWER_PAGE_SIZE + 1])
        messages = found[:_NEWER_PAGE_SIZE]

    events = TicketEvent.objects.filter(ticket__in=visible_tickets(user).filter(chat_id=ticket.chat_id))
    # From the message before the page to the one after it, so that no event falls between two pages.
    times = in_chat.values_list("created_at", flat=True)
    first = messages[0].position if messages else (0 if after is None else after + 1)
    if since := times.filter(position__lt=first).order_by("-position").first():
        events = events.filter(created_at__gte=since)
    if messages and (until := times.filter(position__gt=messages[-1].position).order_by("position").first()):
        events = events.filter(created_at__lte=until)
    shown = events.exclude(kind__in=[Kind.REPLIED, Kind.DOWNLOADED]).select_related("actor", "ticket").order_by("id")
    return Page(messages, list(shown), has_more=len(found) > len(messages))


def transcript(ticket_id: tickets.TicketId, user: Any) -> tuple[Ticket, str]:
    """As plain text that can be given to the contact: it has no private note."""
    with tickets.changing(ticket_id, user) as (ticket, changes):
        changes.record(ticket, Kind.DOWNLOADED)
    contact, zone = " ".join(str(ticket.chat.contact).split()), ZoneInfo(ticket.router.timezone)
    lines = [f"{ticket} · {contact} · {ticket.chat.channel} · {zone}", ""]
    for message in Message.objects.filter(chat_id=ticket.chat_id).select_related("author").order_by("position"):
        speaker = contact if message.direction == "in" else name_of(message.author) if message.author else _("Bot")
        kind = f"[{label}] " if (label := descriptions.label_of(message)) else ""
        # Indented, so that no line of a message can pass for another message.
        text = "\n    ".join("\n".join([message.text, *descriptions.lines_of(message)]).splitlines())
        lines.append(f"[{message.created_at.astimezone(zone):%Y-%m-%d %H:%M:%S}] {speaker}: {kind}{text}")
    return ticket, current_bot(ticket.router_id).redact("\n".join(lines) + "\n")
