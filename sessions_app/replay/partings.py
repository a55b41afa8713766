"""Where two playings of one conversation part."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

import msgspec

from flowai.engine.effects import OpenTicket
from flowai.engine.messages import Typing
from flowai.engine.trace import Acted, Visited
from flowai.flows.rehearsal.playing import Outcome
from flowai.gateways.fitting import merged
from sessions_app.replay.recordings import Witnessed

Kind = Literal["freezes", "path", "request", "wording"]
Place = tuple[str, str]


@dataclass(frozen=True)
class Parting:
    kind: Kind
    step: int
    place: Place | None
    """Where it freezes, or the last block that both ways share."""
    went: Place | None = None
    goes: Place | None = None


def path_of(outcome: Outcome) -> list[Place]:
    return [(step.flow_id, step.block_id) for step in outcome.steps if isinstance(step, Visited)]


def gravest_parting(before: Sequence[Outcome], after: Sequence[Outcome], reworded: Container[Place]) -> Parting | None:
    """Of equally grave ones, the first."""
    gravity = ["freezes", "path", "request", "wording"]
    return min(_partings(before, after, reworded), key=lambda parting: gravity.index(parting.kind), default=None)


def _partings(before: Sequence[Outcome], after: Sequence[Outcome], reworded: Container[Place]) -> Iterator[Parting]:
    for step, (was, now) in enumerate(zip(before, after, strict=True)):
        went, goes = path_of(was), path_of(now)
        shared = next((at for at, pair in enumerate(zip_longest(went, goes)) if pair[0] != pair[1]), len(goes))
        place = next(reversed(goes[:shared]), None)
        if now.unmocked_call:
            # What follows would depend on an answer that nobody has.
            yield Parting("request", step, _caller(now))
            return
        if now.error and not was.error:
            yield Parting("freezes", step, (now.error.flow_id, now.error.block_id))
        elif went != goes or was.state != now.state or _queues(was) != _queues(now):
            yield Parting("path", step, place, next(iter(went[shared:]), None), next(iter(goes[shared:]), None))
        elif was.said != now.said:
            yield Parting("wording", step, next((at for at in goes if at in reworded), place))


def repeats(real: Witnessed, outcome: Outcome) -> bool:
    """Whether a step went, asked and spoke exactly as it really did."""
    requests = [(call.answer.method, call.answer.url) for call in outcome.calls]
    if outcome.error or path_of(outcome) != real.path or requests != real.requests:
        return False
    # The history has no typing pauses, and has texts joined if the channel joins them.
    return any(
        msgspec.to_builtins([message for message in join(outcome.said) if not isinstance(message, Typing)]) == real.said
        for join in (list, merged)
    )


def gist(outcome: Outcome) -> tuple[Any, ...]:
    return path_of(outcome), outcome.state, _queues(outcome), outcome.said, outcome.calls


def _queues(outcome: Outcome) -> list[str | None]:
    return [effect.queue_id for effect in outcome.effects if isinstance(effect, OpenTicket)]


def _caller(outcome: Outcome) -> Place | None:
    place = None
    for step in outcome.steps:
        if isinstance(step, Visited):
            place = step.flow_id, step.block_id
        elif isinstance(step, Acted) and step.outcome == "failed":
            break
    return place
