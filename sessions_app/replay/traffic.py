from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count, Sum
from django.utils import timezone

from flowai.base.clock import as_ms
from flowai.flows.models import Flow, FlowVersion
from flowai.flows.shapes import Shape
from sessions_app.models import SessionRuntimeError
from sessions_app.replay.live import Whereabouts, census
from sessions_app.replay.models import Tally
from sessions_app.replay.tallying import count_batch


class BlockTraffic(Shape):
    entered: int = 0
    live: int = 0
    drop_offs: int = 0
    failed_actions: int = 0
    freezes: int = 0


class EdgeTraffic(Shape):
    block_id: str
    way: str
    target: str
    count: int


class Traffic(Shape):
    blocks: dict[str, BlockTraffic]
    edges: list[EdgeTraffic]
    is_estimate: bool


def traffic(flow: Flow, hours: int | None) -> Traffic:
    """Of all versions over the last `hours`, or else of the published version."""
    count_batch()
    tallies = Tally.objects.filter(flow_id=flow.id)
    errors = SessionRuntimeError.objects.filter(router=flow.router_id, flow_id=flow.id)
    if hours:
        since = (timezone.now() - timedelta(hours=hours)).replace(minute=0, second=0, microsecond=0)
        tallies, errors = tallies.filter(hour__gte=since), errors.filter(occurred_at__gte=since)
    else:
        version = flow.published_id or UUID(int=0)
        tallies, errors = tallies.filter(version_id=version), errors.filter(flow_version_id=version)

    def counted_block(session: Whereabouts) -> list[str]:
        fits = session.current_block_entered_at >= as_ms(since) if hours else session.flow_version_id == str(version)
        return [session.current_block_id or ""] if fits and session.flow_id == flow.id else []

    blocks: dict[str, BlockTraffic] = defaultdict(BlockTraffic)
    edges: Counter[tuple[str, str, str]] = Counter()
    rows = list(tallies.values_list("version_id", "block_id", "what", "target").annotate(total=Sum("count")))
    questions = _questions({row[0] for row in rows})
    for version_id, block_id, what, target, total in rows:
        block = blocks[block_id]
        if target:
            edges[block_id, what, target] += total
        elif what == "entered":
            block.entered += total
        elif what == "failed":
            block.failed_actions += total
        elif (version_id, block_id) in questions:
            block.drop_offs += total
    live = census(flow.router_id)
    for block_id, total in live.count_by(counted_block).items():
        blocks[block_id].live = total
    for block_id, total in errors.values_list("block_id").annotate(total=Count("*")):
        blocks[block_id].freezes = total
    for block in blocks.values():
        block.drop_offs = max(block.drop_offs - block.live, 0)
    return Traffic(
        blocks=blocks,
        edges=[EdgeTraffic(block_id=id, way=way, target=target, count=n) for (id, way, target), n in edges.items()],
        is_estimate=live.is_estimate,
    )


def _questions(version_ids: set[Any]) -> set[tuple[Any, str]]:
    versions = FlowVersion.objects.filter(id__in=version_ids).values_list("id", "definition")
    return {
        (id, block["id"])
        for id, definition in versions.iterator(20)
        for block in definition["blocks"]
        if block.get("input") is not None
    }
