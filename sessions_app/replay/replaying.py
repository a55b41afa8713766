"""Plays real conversations on the drafts, and finds where they part from what happened.

What happened is played again too, on the versions that it met. Whatever a recording lacks (a random number, the end of
a long response) is then lacking on both sides, and is never taken for a change.
"""

import asyncio
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from flowai.engine.definition import Flow, FlowDefinition
from flowai.engine.effects import OpenTicket
from flowai.engine.trace import Acted, Visited
from flowai.flows.models import FlowVersion
from flowai.flows.rehearsal.cast import Cast, role
from flowai.flows.rehearsal.playing import Outcome, Rehearsal
from flowai.flows.rehearsal.script import Script
from flowai.flows.rehearsal.stage import Stage, on_stage
from flowai.flows.rehearsal.testing import recorded
from sessions_app.replay.recordings import Recording

# Enough to keep the script helpers busy while this process runs the engine.
_AT_ONCE = 8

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


@dataclass(frozen=True)
class Replayed:
    recording: Recording
    is_exact: bool
    parting: Parting | None
    is_new: bool = True
    """False if it parts in the same way on what is published already."""
    script: Script | None = None
    before: Sequence[Outcome] = ()
    after: Sequence[Outcome] = ()


class _Past:
    def __init__(self, published: Cast, recordings: Iterable[Recording]) -> None:
        self._published, self._casts = published, dict[frozenset[str], Cast]()
        ids = {id for recording in recordings for id in recording.versions.values()}
        self._flows: dict[str, Flow] = {
            str(version.id): role(version.flow_id, version.name, FlowDefinition.model_validate(version.definition))
            for version in FlowVersion.objects.filter(id__in=ids)
        }

    async def play(self, recording: Recording, stage: Stage) -> list[Outcome]:
        ids = frozenset(recording.versions.values() & self._flows.keys())
        if ids not in self._casts:
            self._casts[ids] = self._published.playing({self._flows[id].id: self._flows[id] for id in ids})
        return await Rehearsal(self._casts[ids], recording.script).play_all(stage)


def as_test(recording: Recording, published: Cast) -> dict[str, Any]:
    past = _Past(published, [recording])
    return recorded(recording.script, on_stage(lambda stage: past.play(recording, stage)))


def replay(recordings: Sequence[Recording], published: Cast, drafts: Cast) -> list[Replayed]:
    past, turns = _Past(published, recordings), asyncio.Semaphore(_AT_ONCE)
    reworded = {
        (id, block.id)
        for id, flow in published.flows.items()
        for block in drafts.flows[id].definition.blocks
        if block.id in flow.blocks and block.content != flow.blocks[block.id].content
    }

    async def replay_one(recording: Recording, stage: Stage) -> Replayed:
        async with turns:
            before = await past.play(recording, stage)
            script = _with_urls(recording.script, before)
            after = await Rehearsal(drafts, script).play_all(stage)
            is_exact = [place for outcome in before for place in _path(outcome)] == recording.path
            if not (parting := _parting(before, after, reworded)):
                return Replayed(recording, is_exact, None)
            today = await Rehearsal(published, script).play_all(stage)
            is_new = list(map(_gist, today)) != list(map(_gist, after))
            return Replayed(recording, is_exact, parting, is_new, script, before, after)

    async def replay_all(stage: Stage) -> list[Replayed]:
        return await asyncio.gather(*(replay_one(recording, stage) for recording in recordings))

    return on_stage(replay_all)


def _with_urls(script: Script, outcomes: Sequence[Outcome]) -> Script:
    """So that an answer never goes to a request that it was not given for."""
    steps = [
        cue.model_copy(update={"http": [call.answer for call in outcome.calls]}) if cue.http or outcome.calls else cue
        for cue, outcome in zip(script.steps, outcomes, strict=True)
    ]
    return script.model_copy(update={"steps": steps})


def _path(outcome: Outcome) -> list[Place]:
    return [(step.flow_id, step.block_id) for step in outcome.steps if isinstance(step, Visited)]


def _parting(before: Sequence[Outcome], after: Sequence[Outcome], reworded: Container[Place] = ()) -> Parting | None:
    """The gravest, and of those the first."""
    gravity = ["freezes", "path", "request", "wording"]
    return min(_partings(before, after, reworded), key=lambda parting: gravity.index(parting.kind), default=None)


def _partings(before: Sequence[Outcome], after: Sequence[Outcome], reworded: Container[Place]) -> Iterator[Parting]:
    for step, (was, now) in enumerate(zip(before, after, strict=True)):
        went, goes = _path(was), _path(now)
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


def _gist(outcome: Outcome) -> tuple[Any, ...]:
    return _path(outcome), outcome.state, _queues(outcome), outcome.said, outcome.calls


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
