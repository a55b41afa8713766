"""Bulk repair. Each session's command and its mark are one transaction, so a crash neither loses nor repeats one."""

import time
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.session import Session, Value
from sessions_app import supervision
from sessions_app.console.freezes import with_obstacle
from sessions_app.console.incidents import history_catches_up, refresh_pages
from sessions_app.console.models import UNFINISHED, Freeze, Incident, Outcome, Repair, RepairItem
from sessions_app.models import PendingCommand
from sessions_app.store.sessions import count_waiting, get_sessions

STEP_SECONDS = 0.2
SESSIONS_PER_STEP = 20
"""Shared by all repairs. It is also how many replies they may put ahead of other contacts' on a busy channel."""
MAX_RUNNING = 100
"""What one repair may have in hand at once, which is what the API that has just come back must bear."""
TRIAL_SESSIONS = 5
"""How many a repair resumes before any has come through. Each one that freezes again gets the apology again."""
# A reply that has waited this long is held by a paused channel or a retry, and is in nobody's way.
_REPLY_COUNTS_FOR = timedelta(seconds=10)
_LOST_AFTER = timedelta(seconds=30)


@transaction.atomic
def start(
    freezes: QuerySet[Freeze],
    incident: Incident | None,
    user: Any,
    action: str,
    flow_id: str | None,
    block_id: str | None,
    variables: dict[str, Value],
) -> Repair:
    """Takes those of `freezes` that no other repair has, oldest first."""
    if action == Repair.Action.RESUME and (flow_id or block_id):
        for router_id, own_flow_id in freezes.values_list("incident__router_id", "incident__flow_id").distinct():
            supervision.check_target(router_id, flow_id or own_flow_id, block_id)
    repair = Repair.objects.create(
        incident=incident,
        user=user,
        language=translation.get_language() or settings.LANGUAGE_CODE,
        action=action,
        flow_id=flow_id or "",
        block_id=block_id or "",
        variables=variables,
    )
    ids = list(freezes.order_by("error_id").values_list("error_id", flat=True))
    RepairItem.objects.bulk_create((RepairItem(repair=repair, freeze_id=id) for id in ids), 2000, ignore_conflicts=True)
    if not ids:
        raise Refused("notFrozen", _("None of these sessions is frozen any more."))
    if not repair.items.exists():
        raise Refused("alreadyRepairing", _("These sessions are already being repaired."))
    refresh_pages()
    return repair


@transaction.atomic
def stop(repair: Repair) -> None:
    """The sessions whose turn has not come stay frozen."""
    Repair.objects.select_for_update(no_key=True).get(pk=repair.pk)
    repair.items.filter(outcome=Outcome.QUEUED).update(outcome=Outcome.STOPPED)
    refresh_pages()


def outcomes(repairs: list[Repair]) -> dict[int, dict[str, int]]:
    found: dict[int, dict[str, int]] = defaultdict(dict)
    rows = RepairItem.objects.filter(repair__in=repairs).values_list("repair", "outcome").annotate(Count("id"))
    for repair_id, outcome, count in rows:
        found[repair_id][outcome] = count
    return found


def halts(repairs: list[Repair]) -> dict[int, str]:
    """Why each of those that stopped by themselves did."""
    halted = RepairItem.objects.filter(repair__in=repairs, outcome=Outcome.STOPPED).exclude(detail="")
    return dict(halted.values_list("repair", "detail").distinct())


def run_repairs() -> None:
    while ids := list(Repair.objects.filter(finished_at=None).values_list("id", flat=True)):
        next_step_at = time.monotonic() + STEP_SECONDS
        for id in ids:
            step(id, max(SESSIONS_PER_STEP // len(ids), 1))
        time.sleep(max(next_step_at - time.monotonic(), STEP_SECONDS / 4))


@transaction.atomic
def step(repair_id: int, share: int) -> None:
    unfinished = Repair.objects.select_for_update(skip_locked=True, no_key=True, of=["self"]).filter(finished_at=None)
    if not (repair := unfinished.select_related("user").filter(id=repair_id).first()):
        return
    lately = repair.items.filter(sent_at__gte=timezone.now() - _REPLY_COUNTS_FOR)
    unanswered = count_waiting("outbox", list(lately.values_list("freeze__session_id", flat=True)))
    room = min(share - unanswered, MAX_RUNNING - repair.items.filter(outcome=Outcome.RUNNING).count())
    if repair.action == Repair.Action.RESUME and not repair.items.filter(outcome=Outcome.RESUMED).exists():
        room = min(room, _room_on_trial(repair))
    if items := list(repair.items.filter(outcome=Outcome.QUEUED).order_by("id")[: max(room, 0)]):
        with translation.override(repair.language):
            _send(repair, items)
        refresh_pages()
    elif not repair.items.filter(outcome__in=UNFINISHED).exists():
        repair.finished_at = timezone.now()
        repair.save()
        refresh_pages()


def _room_on_trial(repair: Repair) -> int:
    """Halts the repair once its first sessions have all frozen again."""
    tried = repair.items.filter(outcome__in=[Outcome.RUNNING, Outcome.REFROZE, Outcome.RESUMED]).order_by("id")
    results = list(tried.values_list("outcome", "detail"))
    if len(results) >= TRIAL_SESSIONS and all(outcome == Outcome.REFROZE for outcome, _cause in results):
        with translation.override(repair.language):
            reason = _("The first %(count)s sessions all froze again: %(cause)s")
        detail = reason % {"count": len(results), "cause": results[-1][1]}
        repair.items.filter(outcome=Outcome.QUEUED).update(outcome=Outcome.STOPPED, detail=detail)
    return TRIAL_SESSIONS - len(results)


def _send(repair: Repair, items: list[RepairItem]) -> None:
    # Locked, so that a freeze which ends meanwhile finds its item running, and settles it.
    locked = Freeze.objects.select_for_update(of=["self"], no_key=True, skip_locked=True)
    freezes = with_obstacle(locked).in_bulk([item.freeze_id for item in items])
    items = [item for item in items if item.freeze_id in freezes]
    sessions = get_sessions([freezes[item.freeze_id].session_id for item in items])
    results: dict[tuple[str, str], list[int]] = defaultdict(list)
    for item, session in zip(items, sessions, strict=True):
        results[_attempt(repair, freezes[item.freeze_id], session)].append(item.pk)
    for (outcome, detail), ids in results.items():
        sent_at = timezone.now() if outcome == Outcome.RUNNING else None
        RepairItem.objects.filter(id__in=ids).update(outcome=outcome, detail=detail, sent_at=sent_at)


def _attempt(repair: Repair, freeze: Any, session: Session | None) -> tuple[str, str]:
    if not (session and session.frozen_by_error and session.frozen_by_error.id == str(freeze.error_id)):
        has_expired = freeze.outcome == Outcome.EXPIRED or not (session or freeze.outcome)
        return Outcome.EXPIRED if has_expired else Outcome.RELEASED, ""
    if freeze.obstacle:
        return freeze.obstacle, ""
    try:
        if repair.action == Repair.Action.DELETE:
            supervision.delete_frozen(session, repair.user, repair)
        else:
            supervision.resume(session, repair.flow_id, repair.block_id or None, repair.variables, repair.user, repair)
    except Refused as refusal:
        return Outcome.REFUSED, str(refusal)
    return Outcome.RUNNING, ""


def settle_lost() -> None:
    """A command that FlowAI failed to run leaves its session frozen and the history silent."""
    overdue = RepairItem.objects.filter(outcome=Outcome.RUNNING, sent_at__lt=timezone.now() - _LOST_AFTER)
    overdue = overdue.exclude(freeze__chat__in=PendingCommand.objects.values("chat"))
    waiting = overdue.values_list("id", "freeze__session_id", "repair__language")
    lost = [(id, language) for id, session_id, language in waiting if not count_waiting("inbox", [session_id])]
    for id, language in lost if lost and history_catches_up() else ():
        with translation.override(language):
            detail = _("FlowAI failed while running this step. The server's log has the cause.")
        RepairItem.objects.filter(id=id, outcome=Outcome.RUNNING).update(outcome=Outcome.REFUSED, detail=detail)
