"""What the console counts and lists."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, Exists, F, Func, IntegerField, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Greatest
from django.utils import timezone

from flowai.gateways.registry import GATEWAYS
from sessions_app.console.models import Freeze, Incident, Outcome
from sessions_app.models import Message

TREND_BARS = 30
RECENT = timedelta(minutes=5)
_SHORTEST_TREND = timedelta(minutes=30)


def ongoing() -> QuerySet[Freeze]:
    return Freeze.objects.filter(ended_at=None)


def with_obstacle(freezes: QuerySet[Freeze]) -> QuerySet[Any]:
    """Adds `obstacle`: why a bulk repair would leave the session out, or an empty text."""
    replies = Message.objects.filter(
        chat=OuterRef("chat"), direction="out", author__isnull=False, created_at__gte=OuterRef("started_at")
    )
    windowed = [type for type, gateway in GATEWAYS.items() if gateway.has_window]
    is_too_late = Q(chat__channel__type__in=windowed, chat__window_expires_at__lte=timezone.now())
    return freezes.annotate(
        obstacle=Case(
            When(Exists(replies), then=Value(Outcome.ATTENDED.value)),
            When(is_too_late, then=Value(Outcome.WINDOW_CLOSED.value)),
            default=Value(""),
        )
    )


def count_obstacles(freezes: QuerySet[Freeze]) -> dict[str, int]:
    obstacles = Outcome.ATTENDED.value, Outcome.WINDOW_CLOSED.value
    return with_obstacle(freezes).aggregate(**{name: Count("pk", filter=Q(obstacle=name)) for name in obstacles})


def figures(incidents: list[Incident], freezes: QuerySet[Freeze]) -> dict[int, dict[str, Any]]:
    """By incident: its counts, and its trend from its first freeze (or half an hour ago) until now."""
    now, freezes = timezone.now(), freezes.filter(incident__in=incidents)
    is_new = Q(is_relapse=False)
    counts = {
        "frozen": Count("pk", filter=Q(ended_at=None)),
        "affected": Count("pk", filter=is_new),
        "recent": Count("pk", filter=is_new & Q(started_at__gte=now - RECENT)),
        "repaired": Count("pk", filter=Q(outcome=Outcome.RESUMED)),
        "failedRepairs": Count("pk", filter=Q(outcome=Outcome.REFROZE)),
    }
    found: dict[int, dict[str, Any]] = defaultdict(lambda: dict.fromkeys(counts, 0) | {"trend": [0] * TREND_BARS})
    bars_ago = Func(
        Value(now) - F("started_at"),
        Greatest(Value(now) - F("incident__first_seen_at"), Value(_SHORTEST_TREND)),
        template=f"floor({TREND_BARS} * date_part('epoch', %(expressions)s))::int",
        arg_joiner=") / date_part('epoch', ",
        output_field=IntegerField(),
    )
    row: Any
    for row in freezes.values("incident", ago=bars_ago).annotate(**counts):
        totals = found[row["incident"]]
        totals["trend"][-1 - min(max(row["ago"], 0), TREND_BARS - 1)] += row["affected"]
        for name in counts:
            totals[name] += row[name]
    for incident in incidents:
        found[incident.pk]["trendFrom"] = min(incident.first_seen_at, now - _SHORTEST_TREND)
    return found
