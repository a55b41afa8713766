import asyncio
from dataclasses import dataclass, field

from flowai.base.clock import as_ms
from flowai.engine import events
from flowai.engine.effects import Effect, RecordError
from flowai.engine.messages import Outbound, as_plain_text
from flowai.engine.session import Profile, Session, Value
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.trace import Step
from flowai.engine.turn import run_turn
from flowai.flows.rehearsal.cast import Cast
from flowai.flows.rehearsal.cues import events_for
from flowai.flows.rehearsal.script import Cue, Script, State
from flowai.flows.rehearsal.stage import Call, Props, Stage, Unmocked

_MAX_TIMERS_IN_ONE_WAIT = 100


@dataclass(slots=True)
class Outcome:
    """All that one step caused, and where it left the session."""

    applied: bool = False
    said: list[Outbound] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    state: State = "ended"
    flow_id: str | None = None
    block_id: str | None = None
    variables: dict[str, Value] = field(default_factory=dict)

    @property
    def replies(self) -> list[str]:
        return list(filter(None, map(as_plain_text, self.said)))

    @property
    def error(self) -> RecordError | None:
        return next((effect for effect in self.effects if isinstance(effect, RecordError)), None)

    @property
    def unmocked_call(self) -> Call | None:
        return next((call for call in self.calls if not call.was_mocked), None)


class Rehearsal:
    """One conversation. It touches no store and no contact, and calls no model."""

    def __init__(self, cast: Cast, script: Script) -> None:
        self._bot, self._script, contact = cast.bot, script, script.contact
        self._props = Props(cast, as_ms(script.start_at))
        self._recorded = [mock for cue in script.steps for mock in cue.http]
        self.session: Session | None = None
        self.contact = Acquaintance(
            contact_id=contact.id,
            chat_id=contact.id,
            name=contact.name,
            phone=contact.phone_number,
            profile=Profile(email=contact.email, context=contact.context),
        )

    async def play_all(self, stage: Stage, unmocked: Unmocked = "fail") -> list[Outcome]:
        return [await self.play(cue, stage, unmocked) for cue in self._script.steps]

    async def play(self, cue: Cue, stage: Stage, unmocked: Unmocked) -> Outcome:
        await asyncio.sleep(0)  # the stage's deadline can only strike where this yields
        props, outcome = self._props, Outcome()
        props.prepare(stage, cue.http, [] if unmocked == "send" else self._recorded, unmocked)
        await self._wait(cue.wait_ms, outcome)
        if cue.timeout and not outcome.applied:
            await self._fire_timer(outcome)
        if cue.is_message and not self.session:
            self.session = new_session(self._bot, "rehearsal", self._script.source, 0, self.contact, props.clock)
        if (session := self.session) and not (cue.timeout and outcome.applied):
            for event in events_for(cue, session, props.new_id(), props.clock):
                await self._run(session, event, outcome)
        outcome.calls = props.calls
        if session := self.session:
            outcome.state = (
                "frozen" if session.frozen_by_error else "waiting" if session.mode == "flow" else session.mode
            )
            outcome.flow_id, outcome.block_id = session.flow_id, session.current_block_id
        return outcome

    async def _wait(self, ms: int, outcome: Outcome) -> None:
        """Only in a flow does time act by itself: a script leaves out what was said to a person or an agent."""
        until = self._props.clock + ms
        for _ in range(_MAX_TIMERS_IN_ONE_WAIT):
            if not ((session := self.session) and session.mode == "flow" and (session.timer_at or until + 1) <= until):
                break
            await self._fire_timer(outcome)
        if (session := self.session) and session.mode == "flow" and session.expires_at < until:
            self.session = None
        self._props.clock = until

    async def _fire_timer(self, outcome: Outcome) -> None:
        if self.session and (at := self.session.timer_at):
            self._props.clock = max(self._props.clock, at)
            await self._run(self.session, events.TimerDue(id=self._props.new_id(), at=at), outcome)

    async def _run(self, session: Session, event: events.Event, outcome: Outcome) -> None:
        turn = await run_turn(self._bot, session, event, self._props)
        self.session = turn.session
        self.contact.name, self.contact.profile = session.whats_app.contact.name, session.profile
        outcome.applied, outcome.variables = True, dict(session.variables)
        outcome.said += turn.said
        outcome.effects += turn.effects
        outcome.steps += turn.steps
