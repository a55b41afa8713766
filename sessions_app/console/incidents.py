"""Sorts freezes into incidents as the history is written, and notes how each one ends."""

import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from flowai.base import live, redis
from flowai.base.clock import as_datetime
from flowai.engine.effects import RecordError, ResolveError
from flowai.engine.wording import Phrase
from sessions_app.alerts import send_alert
from sessions_app.console.bots import place_names
from sessions_app.console.models import Freeze, Incident, Outcome, RepairItem
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import after_writing
from sessions_app.history.writer import JOURNAL
from sessions_app.models import SessionRuntimeError
from sessions_app.store.sessions import are_frozen

PAGES = "console"
# An API that comes and goes is one incident, and one alert, even if each of its sessions is released at once.
QUIET_BEFORE_NEW_INCIDENT = timedelta(minutes=10)

_OUTCOMES = {"resumed": Outcome.RESUMED, "deleted": Outcome.DELETED}


def refresh_pages() -> None:
    live.push(PAGES, {"type": "changed"})


@dataclass(frozen=True)
class _Failure:
    entry: Entry
    error: RecordError
    repaired_id: str | None
    """The error that the run was meant to repair."""


@after_writing
def follow_freezes(entries: list[Entry], statuses: object) -> None:
    causes: dict[str, list[_Failure]] = defaultdict(list)
    endings: dict[tuple[Outcome, str], list[str]] = defaultdict(list)
    for entry in entries:
        if not entry.effects:
            continue
        error = next((effect for effect in entry.effects if isinstance(effect, RecordError)), None)
        resolved = next((effect for effect in entry.effects if isinstance(effect, ResolveError)), None)
        repaired_id = resolved.error_id if resolved and resolved.resolution == "resumed" else None
        if error:
            causes[_cause_key(entry, error)].append(_Failure(entry, error, repaired_id))
        if error and repaired_id:
            endings[Outcome.REFROZE, error.message].append(repaired_id)
        elif resolved:
            endings[_OUTCOMES.get(resolved.resolution, Outcome.RELEASED), ""].append(resolved.error_id)
    # Beginnings first: a session can freeze and be released within one batch.
    for key, failures in causes.items():
        _begin(key, failures)
    for (outcome, detail), error_ids in endings.items():
        _end(error_ids, outcome, detail)
    if causes:
        _end_superseded([failure.entry.chat_id for failures in causes.values() for failure in failures])
    if causes or endings:
        refresh_pages()


def _cause_key(entry: Entry, error: RecordError) -> str:
    action = error.action_type, error.action_id or error.action_index
    cause = entry.router_id, error.flow_id, error.block_id, error.phase, action, error.kind
    return sha256(repr(cause).encode()).hexdigest()


def _begin(key: str, failures: list[_Failure]) -> None:
    first, error = failures[0].entry, failures[-1].error
    incident = _ongoing(key, as_datetime(first.at)) or Incident(
        router_id=first.router_id,
        cause_key=key,
        first_seen_at=as_datetime(first.at),
        **{name: getattr(error, name) for name in ("flow_id", "block_id", "phase", "action_type", "action_id", "kind")},
    )
    incident.message, incident.flow_version_id = error.message, error.flow_version_id
    incident.last_seen_at = as_datetime(failures[-1].entry.at)
    # Whoever repairs a session is already looking at the console.
    is_news = not incident.is_announced and not all(failure.repaired_id for failure in failures)
    incident.is_announced |= is_news
    incident.save()
    earlier = incident.freezes.filter(pk__in=[UUID(failure.repaired_id) for failure in failures if failure.repaired_id])
    own = {*map(str, earlier.values_list("error_id", flat=True)), *(failure.error.error_id for failure in failures)}
    Freeze.objects.bulk_create(
        Freeze(
            error_id=failure.error.error_id,
            incident=incident,
            chat_id=failure.entry.chat_id,
            session_id=failure.entry.session_id,
            is_relapse=failure.repaired_id in own,
            started_at=as_datetime(failure.entry.at),
        )
        for failure in failures
    )
    if is_news:
        _announce(incident)


def _ongoing(key: str, at: datetime) -> Incident | None:
    latest = Incident.objects.filter(cause_key=key).order_by("-id").first()
    is_recent = Q(ended_at=None) | Q(ended_at__gte=at - QUIET_BEFORE_NEW_INCIDENT)
    return latest if latest and latest.freezes.filter(is_recent).exists() else None


def _announce(incident: Incident) -> None:
    router, names = incident.router, place_names(incident.flow_version_id, incident.flow_id, incident.block_id)
    url = f"{settings.FLOWAI_PUBLIC_URL}/admin/incidents/{incident.pk}"
    place = {"router": router.name, "flow": names["flowName"], "block": names["blockName"]}
    subject = Phrase('%(router)s: conversations are freezing at "%(block)s"', **place)
    opening = Phrase('The block "%(block)s" of the flow "%(flow)s" (%(router)s) is failing.', **place)
    text = "\n\n".join([opening.render(router.locale), incident.message, url])
    data = {"incidentId": incident.pk, "url": url, "flowId": incident.flow_id, "blockId": incident.block_id}
    data |= {"errorKind": incident.kind, "message": incident.message}
    send_alert(router.id, "incident", subject.render(router.locale), text, data)


def _end(error_ids: Collection[Any], outcome: Outcome, detail: str = "") -> None:
    Freeze.objects.filter(error_id__in=error_ids).update(ended_at=timezone.now(), outcome=outcome)
    # One that is still queued finds out for itself when its turn comes.
    RepairItem.objects.filter(freeze_id__in=error_ids, outcome=Outcome.RUNNING).update(outcome=outcome, detail=detail)


def _expire(error_ids: Collection[Any]) -> None:
    _end(error_ids, Outcome.EXPIRED)
    unresolved = SessionRuntimeError.objects.filter(id__in=error_ids, resolved_at=None)
    unresolved.update(resolved_at=timezone.now(), resolution="expired")


def _end_superseded(chat_ids: list[str]) -> None:
    """A chat has one session. If it froze earlier and was never released, that session had expired."""
    ongoing = Freeze.objects.filter(chat_id__in=chat_ids, ended_at=None).order_by("started_at")
    pairs = list(ongoing.values_list("chat_id", "error_id"))
    if superseded := {error_id for _, error_id in pairs} - set(dict(pairs).values()):
        _expire(superseded)


def notice_expired() -> None:
    """Redis expires a session without telling anyone."""
    ongoing = iter(Freeze.objects.filter(ended_at=None).values_list("error_id", "session_id"))
    gone = []
    while chunk := dict(islice(ongoing, 1000)):
        gone += [id for id, is_frozen in zip(chunk, are_frozen(list(chunk.values())), strict=True) if not is_frozen]
    # A session that has just been released is not frozen either, and the history is about to say so.
    if gone and history_catches_up():
        with transaction.atomic():
            _expire(list(Freeze.objects.filter(error_id__in=gone, ended_at=None).values_list("error_id", flat=True)))
            refresh_pages()


def history_catches_up(seconds: float = 2) -> bool:
    """Waits for PostgreSQL to have all that has been committed so far, and returns whether it does."""
    newest, deadline = redis.client().xrevrange(JOURNAL, count=1), time.monotonic() + seconds
    while newest and time.monotonic() < deadline:
        time.sleep(0.05)
        newest = redis.client().xrange(JOURNAL, newest[0][0], newest[0][0])
    return not newest
