from contextlib import suppress
from typing import Annotated, Any

import msgspec
from pydantic import Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from flowai.engine.bot import Bot
from flowai.engine.content import Content
from flowai.engine.messages import Outbound, Typing
from flowai.engine.session import Value
from flowai.engine.spec import Spec
from flowai.flows.api.base import CHANGE, VIEW, BuilderView, find_router, list_of, operation, whole
from flowai.flows.api.versions import Drafted
from flowai.flows.appearance import APPEARANCES
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.checks.channels import sketch
from flowai.flows.rehearsal.cast import stored_bot
from flowai.flows.rehearsal.playing import Outcome, Rehearsal
from flowai.flows.rehearsal.script import Script, State
from flowai.flows.rehearsal.stage import Stage, on_stage
from flowai.flows.rehearsal.testing import Verdict, recorded, run_tests
from flowai.flows.shapes import Shape
from flowai.flows.workspace import Workspace, stored_tests

_CONTENT: TypeAdapter[Content] = TypeAdapter(Content)


class SimulationRequest(Drafted):
    script: Script
    real_http: bool = False


class ShownMessage(Shape):
    content: dict[str, Any]
    whatsapp: list[dict[str, Any]]


class SimulatedStep(Shape):
    applied: bool
    state: State
    flow_id: str | None
    block_id: str | None
    messages: list[ShownMessage]
    trace: list[dict[str, Any]]
    http: list[dict[str, Any]]
    unanswered: list[int]
    """The places in `http` of the requests that the script has no answer for."""
    error: str | None


class Simulation(Shape):
    steps: list[SimulatedStep]
    variables: dict[str, Value]
    contact: dict[str, Any]
    has_timer: bool
    test: dict[str, Any]


class ContentToPreview(Spec):
    content: Annotated[list[dict[str, Any]], Field(max_length=100)]


def _shown(message: Outbound, bot: Bot) -> ShownMessage:
    bodies = [] if isinstance(message, Typing) else APPEARANCES["whatsapp"].preview(message, bot.router.locale)
    return ShownMessage(content=msgspec.to_builtins(message), whatsapp=bodies)


def _step(outcome: Outcome, bot: Bot) -> SimulatedStep:
    return SimulatedStep(
        applied=outcome.applied,
        state=outcome.state,
        flow_id=outcome.flow_id,
        block_id=outcome.block_id,
        messages=[_shown(message, bot) for message in outcome.said],
        trace=[
            {"step": step.__struct_config__.tag}
            | {to_camel(name): value for name, value in msgspec.structs.asdict(step).items()}
            for step in outcome.steps
        ],
        http=[call.answer.as_written() for call in outcome.calls],
        unanswered=[index for index, call in enumerate(outcome.calls) if not call.was_mocked],
        error=outcome.error.message if outcome.error else None,
    )


class SimulatorView(BuilderView):
    permission = CHANGE

    @operation("routers_simulate", Simulation, takes=SimulationRequest)
    def post(self, router_id: str, body: SimulationRequest) -> Simulation:
        """Plays a whole conversation on the drafts, from its start, and keeps nothing.

        A request that a step's `http` does not answer gets 200 with `{}`. With `realHttp`, those of the last step are
        sent; copy their answers into that step so that they are not sent again. `test` is the conversation as a flow
        test, which lacks only an `id`.
        """
        router, cues = find_router(router_id), body.script.steps
        cast = Workspace(router, body.flows).cast()
        if body.real_http:
            cast = cast.with_secrets(SECTIONS["secrets"].snapshot(router))
        rehearsal = Rehearsal(cast, body.script)

        async def play(stage: Stage) -> list[Outcome]:
            return [
                await rehearsal.play(cue, stage, "send" if body.real_http and cue is cues[-1] else "empty")
                for cue in cues
            ]

        outcomes, contact = on_stage(play), rehearsal.contact
        return Simulation(
            steps=[_step(outcome, cast.bot) for outcome in outcomes],
            variables=next((outcome.variables for outcome in reversed(outcomes) if outcome.applied), {}),
            contact={"name": contact.name, "email": contact.profile.email, "context": contact.profile.context},
            has_timer=bool(rehearsal.session and (rehearsal.session.timer_at or rehearsal.session.agent_state)),
            test=recorded(body.script, outcomes),
        )


class PreviewView(BuilderView):
    permission = VIEW

    @operation("routers_preview", list_of(ShownMessage), takes=ContentToPreview)
    def post(self, router_id: str, body: ContentToPreview) -> Any:
        """A block's content as the bodies that WhatsApp would be sent, with its tokens left in.

        An item that is not valid yet is left out.
        """
        bot, messages = stored_bot(find_router(router_id)), []
        for item in body.content:
            with suppress(ValidationError):
                messages.append(sketch(_CONTENT.validate_python(item), bot))
        return whole(_shown(message, bot) for message in messages if message)


class TestRunView(BuilderView):
    permission = VIEW

    @operation("tests_run", list_of(Verdict), takes=Drafted)
    def post(self, router_id: str, body: Drafted) -> Any:
        """Runs the router's tests on its drafts."""
        router = find_router(router_id)
        return whole(run_tests(Workspace(router, body.flows).cast(), stored_tests(router)))
