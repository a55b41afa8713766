"""Prometheus metrics. They come from Redis alone, so they still answer while PostgreSQL is down."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from flowai.base import redis
from flowai.base.clock import now_ms
from flowai.operations.counters import COUNTERS, LATENCY_BOUNDS_MS
from sessions_app.history.writer import JOURNAL
from sessions_app.store.bells import LANE_TASKS
from sessions_app.store.sessions import FROZEN


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.FLOWAI_METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        return HttpResponseForbidden("Send FLOWAI_METRICS_TOKEN as a Bearer token.", content_type="text/plain")
    return HttpResponse(generate_latest(_FromRedis()), content_type=CONTENT_TYPE_LATEST)


class _FromRedis(Collector):
    def collect(self) -> Iterator[Metric]:
        labels = ["queue", "lane"]
        backlog = GaugeMetricFamily("flowai_backlog", "Sessions with work waiting; journal entries", labels=labels)
        age = GaugeMetricFamily("flowai_oldest_event_age_seconds", "How long work has been due", labels=labels)
        for queue, lane, size, due_at in _backlogs():
            backlog.add_metric([queue, lane], size)
            age.add_metric([queue, lane], max(now_ms() - due_at, 0) / 1000 if due_at else 0)
        yield from (backlog, age)

        counts = Counter({name.decode(): int(value) for name, value in redis.client().hgetall(COUNTERS).items()})
        bounds = [*(str(bound / 1000) for bound in LATENCY_BOUNDS_MS), "+Inf"]
        buckets = list(zip(bounds, accumulate(counts[f"latency:{index}"] for index in range(len(bounds))), strict=True))
        help_text = "From storing a message to committing its run"
        yield HistogramMetricFamily("flowai_turn_latency_seconds", help_text, buckets, counts["latencyMs"] / 1000)
        yield CounterMetricFamily("flowai_send_failures", "Messages refused for good", counts["sendFailures"])
        yield GaugeMetricFamily("flowai_frozen_sessions", "Sessions frozen by an error", redis.client().zcard(FROZEN))


def _backlogs() -> Iterator[tuple[str, str, int, float]]:
    client = redis.client()
    for lane, task in LANE_TASKS.items():
        first = client.zrange(f"ready:{lane}", 0, 0, withscores=True)
        yield task.partition(".")[0], lane, client.zcard(f"ready:{lane}"), first[0][1] if first else 0
    first = client.xrange(JOURNAL, count=1)
    yield "helpdesk", JOURNAL, client.xlen(JOURNAL), int(first[0][0].partition(b"-")[0]) if first else 0
