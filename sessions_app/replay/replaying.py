"""Plays real conversations on the drafts, and finds where they part from what happened.

Most go just as the history says, and are played once. Any other is played on the versions that it met too. Whatever a
recording lacks (a random number, the end of a long response) is then lacking on both sides, and is not a change.
"""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from flowai.engine.definition import Flow, FlowDefinition, HumanAttendanceBlock
from flowai.flows.models import FlowVersion
from flowai.flows.rehearsal.cast import Cast, role
from flowai.flows.rehearsal.playing import Outcome, Rehearsal
from flowai.flows.rehearsal.script import Script
from flowai.flows.rehearsal.stage import Stage, on_stage
from flowai.flows.rehearsal.testing import recorded
from sessions_app.replay.partings import Parting, Place, gist, gravest_parting, path_of, repeats
from sessions_app.replay.recordings import Recording

# Enough to keep the script helpers busy while this process runs the engine.
_AT_ONCE = 8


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

    def cast_of(self, recording: Recording) -> Cast:
        """The published cast itself, if nothing that the conversation met has changed since."""
        ids = frozenset(recording.versions.values() & self._flows.keys())
        if ids not in self._casts:
            cast = self._published.playing({self._flows[id].id: self._flows[id] for id in ids})
            self._casts[ids] = self._published if cast.flows == self._published.flows else cast
        return self._casts[ids]


def as_test(recording: Recording, published: Cast) -> dict[str, Any]:
    rehearsal = Rehearsal(_Past(published, [recording]).cast_of(recording), recording.script)
    return recorded(recording.script, on_stage(rehearsal.play_all))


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
            met, path = past.cast_of(recording), recording.path
            after = await Rehearsal(drafts, recording.script).play_all(stage)
            if all(map(repeats, recording.steps, after)) and _stops(met, path) == _stops(drafts, path):
                return Replayed(recording, True, None)
            before = await Rehearsal(met, recording.script).play_all(stage)
            script = _with_urls(recording.script, before)
            if any(now.calls != was.calls or was.unmocked_call for was, now in zip(before, after, strict=True)):
                after = await Rehearsal(drafts, script).play_all(stage)
            is_exact = [place for outcome in before for place in path_of(outcome)] == path
            if not (parting := gravest_parting(before, after, reworded)):
                return Replayed(recording, is_exact, None)
            today = before if met is published else await Rehearsal(published, script).play_all(stage)
            is_new = list(map(gist, today)) != list(map(gist, after))
            return Replayed(recording, is_exact, parting, is_new, script, before, after)

    async def replay_all(stage: Stage) -> list[Replayed]:
        return await asyncio.gather(*(replay_one(recording, stage) for recording in recordings))

    return on_stage(replay_all)


def _stops(cast: Cast, path: list[Place]) -> list[tuple[type, str | None]]:
    """Who takes the conversation at each block, which a trace does not tell."""
    blocks = (flow.blocks.get(block_id) for id, block_id in path if (flow := cast.flows.get(id)))
    return [(type(block), block.queue_id if type(block) is HumanAttendanceBlock else None) for block in blocks]


def _with_urls(script: Script, outcomes: Sequence[Outcome]) -> Script:
    """So that an answer never goes to a request that it was not given for."""
    steps = [
        cue.model_copy(update={"http": [call.answer for call in outcome.calls]}) if cue.http or outcome.calls else cue
        for cue, outcome in zip(script.steps, outcomes, strict=True)
    ]
    return script.model_copy(update={"steps": steps})
