"""What the journal means for tickets. A batch costs the same few queries however many tickets it touches."""

from functools import cache, cached_property
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Q, prefetch_related_objects

from flowai.base.clock import as_datetime
from flowai.engine.effects import CloseTicket, OpenTicket, RateTicket
from flowai.engine.tokens import Tokens
from flowai.engine.values.text import fold
from helpdesk import pushes
from helpdesk.access import may_attend
from helpdesk.assignment import free_seats
from helpdesk.changes import Changes, Kind
from helpdesk.distribution import Distributor
from helpdesk.line import save_and_advance
from helpdesk.locks import lock_chats, locked_tickets
from helpdesk.models import OPEN, Ticket
from helpdesk.templating import tokens_of_chats
from sessions_app.console.bots import current_bot
from sessions_app.descriptions import NOTICES
from sessions_app.history.entries import Entry, MessageRow
from sessions_app.history.hooks import StatusChange, after_writing, handles
from sessions_app.models import SessionRuntimeError

_PREVIEW_CHARS = 120
_TICKET_EFFECTS = (OpenTicket, CloseTicket, RateTicket)


@handles(OpenTicket)
def open_ai_ticket(entry: Entry, opening: OpenTicket) -> None:
    """At once, so that the effects that follow it can refer to it. A human ticket waits for the end of the batch."""
    if opening.kind == Ticket.Kind.AI:
        ticket = _new_ticket(entry, opening)
        ticket.status = Ticket.Status.ASSIGNED
        Ticket.objects.bulk_create([ticket], ignore_conflicts=True)


@handles(CloseTicket)
@handles(RateTicket)
def leave_for_the_batch(entry: Entry, effect: Any) -> None:
    """The writer refuses an effect that nothing handles."""


@after_writing
def follow_batch(entries: list[Entry], statuses: list[StatusChange]) -> None:
    if concerning := [entry for entry in entries if _ticket_ids(entry)]:
        _Batch(concerning).apply()
    if ticked := {status.ticket_id for status in statuses if status.ticket_id}:
        pushes.hint_at(Ticket.objects.filter(id__in=ticked).only("queue_id", "assignee_id"))


def _ticket_ids(entry: Entry) -> list[str]:
    named = [effect.ticket_id for effect in entry.effects if isinstance(effect, _TICKET_EFFECTS)]
    return named + [message.ticket_id for message in entry.messages if message.ticket_id]


def _new_ticket(entry: Entry, opening: OpenTicket) -> Ticket:
    return Ticket(
        id=UUID(opening.ticket_id),
        kind=opening.kind,
        router_id=entry.router_id,
        chat_id=UUID(entry.chat_id),
        session_id=entry.session_id,
        priority=opening.priority,
        tags=opening.tags,
        summary=opening.summary and current_bot(entry.router_id).redact(opening.summary),
        opened_at=as_datetime(entry.at),
    )


class _Batch:
    def __init__(self, entries: list[Entry]) -> None:
        self._entries, self._changes = entries, Changes()
        self._openings = [
            (entry, effect)
            for entry in entries
            for effect in entry.effects
            if isinstance(effect, OpenTicket) and effect.kind == Ticket.Kind.HUMAN
        ]
        self._distributor, self._bot = cache(Distributor), cache(current_bot)
        self._presets: list[tuple[Ticket, int]] = []

        named = Ticket.objects.filter(id__in={id for entry in entries for id in _ticket_ids(entry)})
        chat_ids = {*named.values_list("chat_id", flat=True), *(entry.chat_id for entry, _ in self._openings)}
        self._chat_ids = {str(id) for id in lock_chats(chat_ids).values_list("id", flat=True)}
        in_the_way = Q(OPEN, kind=Ticket.Kind.HUMAN, chat_id__in={entry.chat_id for entry, _ in self._openings})
        tickets = list(locked_tickets() & (named | Ticket.objects.filter(in_the_way)))
        prefetch_related_objects(tickets, "queue")
        self._tickets = {str(ticket.id): ticket for ticket in tickets}
        self._latest_by_chat = {str(each.chat_id): each for each in tickets if each.queue_id and not each.closed_at}

    def apply(self) -> None:
        for entry in self._entries:
            for message in entry.messages:
                if ticket := self._tickets.get(message.ticket_id or ""):
                    self._hear(ticket, message)
            for effect in entry.effects:
                self._apply_effect(entry, effect)
        self._seat_presets()
        save_and_advance(self._changes)

    def _apply_effect(self, entry: Entry, effect: Any) -> None:
        ticket = self._tickets.get(effect.ticket_id) if isinstance(effect, _TICKET_EFFECTS) else None
        match effect:
            case OpenTicket(kind="ai") if ticket:
                self._changes.record(ticket, Kind.OPENED)
                self._show_opening(ticket, entry)
            case OpenTicket() if not ticket and entry.chat_id in self._chat_ids:
                self._open(entry, effect)
            case CloseTicket() if ticket and not ticket.closed_at:
                self._changes.close(ticket, effect.reason)
            case RateTicket() if ticket:
                self._changes.record(ticket, Kind.RATED, score=effect.score)
                ticket.rating = effect.score

    def _open(self, entry: Entry, opening: OpenTicket) -> None:
        ticket, preset_id = _new_ticket(entry, opening), opening.assignee_id
        if (earlier := self._latest_by_chat.get(entry.chat_id)) and not earlier.closed_at:
            # The session knows nothing of it, as when an attendant wrote first while the flow was handing off.
            self._changes.close(earlier, "superseded")
            preset_id = preset_id or earlier.assignee_id
        distributor = self._distributor(entry.router_id)
        route = distributor.route(opening, self._tokens_for(entry) if distributor.rules else None)
        if route.rule and route.rule.priority is not None:
            ticket.priority = route.rule.priority
        if opening.error_id in self._error_ids:
            ticket.error_id = UUID(opening.error_id)
        self._show_opening(ticket, entry)
        ticket.unread = 1
        self._changes.open(ticket, route.queue, **({"ruleId": route.rule.key} if route.rule else {}))
        if route.queue.key != opening.queue_id:
            self._changes.tell_queue(ticket, route.queue)
        if preset_id:
            self._presets.append((ticket, preset_id))
        self._tickets[opening.ticket_id] = self._latest_by_chat[entry.chat_id] = ticket

    def _show_opening(self, ticket: Ticket, entry: Entry) -> None:
        """The message that led to it, or else the last one of the ticket that it takes over from."""
        closed = (self._tickets.get(effect.ticket_id) for effect in entry.effects if isinstance(effect, CloseTicket))
        if said := [message for message in entry.messages if message.direction == "in"]:
            self._show(ticket, said[-1])
        elif earlier := next(closed, None):
            ticket.preview, ticket.last_message_at = earlier.preview, earlier.last_message_at

    def _hear(self, ticket: Ticket, message: MessageRow) -> None:
        self._changes.touch(ticket)
        is_from_contact = message.direction == "in" and message.type not in NOTICES
        if is_from_contact or message.author_id or ticket.kind == Ticket.Kind.AI:
            self._show(ticket, message)
        if not (is_from_contact and ticket.queue):
            return
        ticket.unread += 1
        if ticket.closed_at:
            # Being unread keeps it on a desk's list.
            self._changes.record(ticket, Kind.WROTE_LATE)
            self._changes.release_session(ticket)
            self._changes.has_moved = True
        elif not ticket.assignee_id and fold(message.text).rstrip(".!") in map(fold, ticket.queue.leave_words):
            self._changes.close(ticket, "left")
            self._changes.release_session(ticket)
        else:
            ticket.unanswered_since = ticket.unanswered_since or self._changes.now
            ticket.silent_since, ticket.is_warned = None, False
            if ticket.snoozed_until:
                self._changes.wake(ticket)

    def _show(self, ticket: Ticket, message: MessageRow) -> None:
        text = self._bot(ticket.router_id).redact(message.text) if message.direction == "out" else message.text
        ticket.preview, ticket.last_message_at = text[:_PREVIEW_CHARS], as_datetime(message.created_at)

    def _seat_presets(self) -> None:
        """A ticket whose preset attendant cannot take it waits in its queue like any other."""
        users = User.objects.in_bulk({user_id for _, user_id in self._presets})
        room = {id: free_seats(user) for id, user in users.items() if may_attend(user)}
        for ticket, user_id in self._presets:
            if room.get(user_id, 0) > 0 and not ticket.closed_at:
                self._changes.assign(ticket, users[user_id])
                room[user_id] -= 1

    def _tokens_for(self, entry: Entry) -> Tokens:
        tokens = self._tokens[entry.chat_id]
        tokens.session.variables = entry.variables or {}
        return tokens

    @cached_property
    def _tokens(self) -> dict[str, Tokens]:
        chats = list(lock_chats({entry.chat_id for entry, _ in self._openings}).select_related("contact", "channel"))
        return dict(zip((str(chat.id) for chat in chats), tokens_of_chats(chats), strict=True))

    @cached_property
    def _error_ids(self) -> set[str]:
        named = {opening.error_id for _, opening in self._openings if opening.error_id}
        errors = SessionRuntimeError.objects.filter(id__in=named)
        return {str(id) for id in errors.values_list("id", flat=True)}
