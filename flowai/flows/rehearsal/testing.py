"""Flow tests: scripts with expectations."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from flowai.base.language import localized
from flowai.engine.templates import as_json
from flowai.engine.trace import Visited
from flowai.engine.wording import Phrase
from flowai.flows.rehearsal.cast import Cast
from flowai.flows.rehearsal.playing import Outcome, Rehearsal
from flowai.flows.rehearsal.script import Cue, Expectation, FlowTest, Script
from flowai.flows.rehearsal.stage import Stage, on_stage
from flowai.flows.shapes import Shape


class Failure(Shape):
    step: int
    flow_id: str | None
    block_id: str | None
    message: str


class Verdict(Shape):
    id: str
    name: str
    failure: Failure | None


def run_tests(cast: Cast, tests: Sequence[FlowTest]) -> list[Verdict]:
    async def play(stage: Stage) -> list[list[Outcome]]:
        return [await Rehearsal(cast, test).play_all(stage) for test in tests]

    return [
        Verdict(id=test.id, name=test.name or test.id, failure=next(_failures(test, outcomes), None))
        for test, outcomes in zip(tests, on_stage(play) if tests else (), strict=True)
    ]


def recorded(script: Script, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The script as a test that expects what has just happened. It lacks only an id."""
    steps = [_recorded_step(cue, outcome) for cue, outcome in zip(script.steps, outcomes, strict=True)]
    return script.as_written() | {"steps": [step for step in steps if step]}


def _recorded_step(cue: Cue, outcome: Outcome) -> dict[str, Any] | None:
    if not outcome.applied:
        return {"waitMs": cue.wait_ms} if cue.wait_ms else None
    place = {"flowId": outcome.flow_id, "blockId": outcome.block_id} if outcome.block_id else {}
    step = {key: value for key, value in cue.as_written().items() if key != "http"}
    if outcome.calls:
        step["http"] = [call.answer.as_written() for call in outcome.calls]
    return step | {"expect": {"replies": outcome.replies, "state": outcome.state} | place}


def _failures(test: FlowTest, outcomes: list[Outcome]) -> Iterator[Failure]:
    for index, (cue, outcome) in enumerate(zip(test.steps, outcomes, strict=True)):
        last = next((step for step in reversed(outcome.steps) if isinstance(step, Visited)), outcome)
        for cause in _surprises(cue, cue.expect or Expectation(), outcome):
            yield Failure(step=index, flow_id=last.flow_id, block_id=last.block_id, message=localized(cause))


def _surprises(cue: Cue, expected: Expectation, outcome: Outcome) -> Iterator[Phrase]:
    if call := outcome.unmocked_call:
        yield Phrase("The test has no answer for %(method)s %(url)s.", method=call.answer.method, url=call.answer.url)
    if outcome.error and expected.state != "frozen":
        yield Phrase("The session froze: %(cause)s", cause=outcome.error.message)
    if not outcome.applied and cue.model_fields_set - {"wait_ms", "expect"}:
        yield Phrase("This step cannot happen here: there is no such timer, ticket, agent or session.")
    for text in expected.contains:
        if not any(text in reply for reply in outcome.replies):
            yield Phrase("No reply contains %(text)s: %(got)s", text=as_json(text), got=as_json(outcome.replies))
    for name in ("flow_id", "block_id", "state"):
        if (value := getattr(expected, name)) is not None:
            yield from _compare(str(Expectation.model_fields[name].alias), value, getattr(outcome, name))
    if expected.replies is not None:
        yield from _compare_replies(expected.replies, outcome.replies)
    for name, value in expected.variables.items():
        yield from _compare(f"{{{{{name}}}}}", value, outcome.variables.get(name))


def _compare_replies(expected: list[str], replies: list[str]) -> Iterator[Phrase]:
    for wanted, got in zip_longest(expected, replies):
        if got is None:
            yield Phrase("This reply is missing: “%(expected)s”", expected=wanted)
        elif wanted is None:
            yield Phrase("This reply was not expected: “%(got)s”", got=got)
        elif wanted != got:
            yield Phrase("The reply should be “%(expected)s”, but is “%(got)s”", expected=wanted, got=got)


def _compare(what: str, expected: Any, got: Any) -> Iterator[Phrase]:
    if expected != got:
        yield Phrase(
            "%(what)s: expected %(expected)s, got %(got)s.", what=what, expected=as_json(expected), got=as_json(got)
        )
