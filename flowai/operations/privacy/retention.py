"""Deletes what a router's retention rule no longer keeps. It goes chat by chat, as the busy tables are indexed."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from flowai.flows.models import Flow
from flowai.operations.models import PrivacyRequest, Retention
from flowai.operations.privacy.activity import busy_among
from flowai.operations.privacy.erasing import request_erasure
from flowai.operations.privacy.samples import delete_errors
from helpdesk.models import Ticket
from sessions_app.media import files
from sessions_app.models import Chat, Contact, Message, RunTrace, SessionRuntimeError, StoredFile, TrackedEvent
from sessions_app.replay.models import Tally

CHATS_AT_ONCE = 200
ROWS_AT_ONCE = 500
ERASURES_AT_ONCE = 4
_PAUSE_SECONDS = 0.05


def apply_retention() -> None:
    for rule in Retention.objects.all():
        for chats in _pages(Chat.objects.filter(contact__router_id=rule.router_id)):
            busy = busy_among(chats)
            _thin_out(rule, [chat for chat in chats if chat.id not in busy])
        if days := rule.traces_days:
            flow_ids = Flow.objects.filter(router_id=rule.router_id).values("id")
            _in_batches(Tally.objects.filter(flow_id__in=flow_ids, hour__lt=_ago(days)), QuerySet.delete)
        if rule.contacts_days:
            _erase_idle(rule.router_id, _ago(rule.contacts_days))


def _pages(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    rest = rows = rows.order_by("id")
    while page := list(rest[:CHATS_AT_ONCE]):
        yield page
        rest = rows.filter(id__gt=page[-1].id)


def _ago(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


def _thin_out(rule: Retention, chats: list[Chat]) -> None:
    def older(model: Any, field: str, *periods: int | None) -> QuerySet[Any]:
        days = min(filter(None, periods), default=0)
        return model.objects.filter(chat__in=chats, **{f"{field}__lt": _ago(days)}) if days else model.objects.none()

    _in_batches(older(StoredFile, "created_at", rule.files_days).exclude(path=""), _withdraw)
    _in_batches(older(RunTrace, "created_at", rule.traces_days, rule.messages_days), QuerySet.delete)
    traced = older(SessionRuntimeError, "resolved_at", rule.traces_days, rule.messages_days).exclude(steps=[])
    _in_batches(traced, lambda errors: errors.update(steps=[]))
    _in_batches(older(TrackedEvent, "created_at", rule.traces_days), QuerySet.delete)
    _in_batches(older(Message, "created_at", rule.messages_days), _delete_messages)
    quoting = older(Ticket, "last_message_at", rule.messages_days).exclude(preview="")
    _in_batches(quoting, lambda tickets: tickets.update(preview=""))
    _in_batches(older(Ticket, "closed_at", rule.tickets_days), QuerySet.delete)
    _in_batches(older(SessionRuntimeError, "resolved_at", rule.errors_days), delete_errors)


def _in_batches(rows: QuerySet[Any], remove: Callable[[QuerySet[Any]], object]) -> None:
    while ids := list(rows.values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        with transaction.atomic():
            remove(rows.model.objects.filter(pk__in=ids))
        time.sleep(_PAUSE_SECONDS)


def _withdraw(stored: QuerySet[StoredFile]) -> None:
    for file in stored:
        files.withdraw(file.id, file.chat_id)


def _delete_messages(messages: QuerySet[Message]) -> None:
    files.delete(StoredFile.objects.filter(id__in=messages))
    messages.delete()


def _erase_idle(router_id: str, since: datetime) -> None:
    chats = Chat.objects.alias(active_at=Coalesce("last_message_at", "contact__created_at"))
    is_active = Exists(chats.filter(contact=OuterRef("id"), active_at__gte=since))
    under_way = PrivacyRequest.objects.filter(finished_at=None)
    idle = Contact.objects.filter(~is_active, router_id=router_id).exclude(id__in=under_way.values("contact_id"))
    for contacts in _pages(idle):
        for contact in contacts:
            # Erasures take turns with the history's writer, so a crowd of them would hold it up.
            while under_way.count() >= ERASURES_AT_ONCE:
                time.sleep(10 * _PAUSE_SECONDS)
            if idle.filter(id=contact.id).exists() and not busy_among(list(contact.chats.all())):
                request_erasure(contact, kind=PrivacyRequest.Kind.RETENTION)
