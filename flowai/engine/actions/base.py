from hashlib import sha256
from typing import TYPE_CHECKING

from flowai.engine.calls import CallFailed
from flowai.engine.conditions import Condition
from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_REDIRECT_HOPS
from flowai.engine.place import Place
from flowai.engine.spec import Name, Spec
from flowai.engine.trace import Acted
from flowai.engine.wording import Phrase

if TYPE_CHECKING:
    from flowai.engine.run import Run

DEFAULT_RUNTIME_ERROR_MESSAGE = Phrase("We ran into a technical problem. Let me get someone to help you.")
MAX_CAUSE_CHARS = 2_000


class BaseAction(Spec):
    type: str
    id: Name | None = None
    title: str | None = None
    conditions: list[Condition] = []

    def fingerprint(self) -> str:
        """Recognises the action in a later version of its flow."""
        return self.id or sha256(self.model_dump_json(exclude={"title"}).encode()).hexdigest()[:16]

    async def perform(self, run: "Run") -> Place | None:
        """Returns a place to send the run there, skipping the actions after this one."""
        raise NotImplementedError

    async def attempt(self, run: "Run") -> Place | None:
        if not run.holds(self.conditions):
            run.steps.append(Acted(run.phase, run.index, self.type, "skipped"))
            return None
        try:
            place = await self.perform(run)
        except CallFailed as failure:
            error = FlowError(failure.kind, failure.cause, line=failure.line)
        except FlowError as failure:
            error = failure
        else:
            run.steps.append(Acted(run.phase, run.index, self.type, "done"))
            return place
        cause = run.shown(error.cause.render(run.locale), MAX_CAUSE_CHARS)
        run.steps.append(Acted(run.phase, run.index, self.type, "failed", cause))
        return self.recover(run, error, cause)

    def recover(self, run: "Run", error: FlowError, cause: str) -> Place | None:
        raise error


class FallibleAction(BaseAction):
    """An action whose failure the author can handle."""

    error_variable: Name | None = None
    error_message: str | None = None
    blocking: bool = True
    error_handoff: bool = True

    def recover(self, run: "Run", error: FlowError, cause: str) -> Place | None:
        run.tokens.of_event["errorVariable"] = cause
        run.set_variable(self.error_variable, cause)
        if not self.blocking:
            return None
        apology = run.render(self.error_message or DEFAULT_RUNTIME_ERROR_MESSAGE.render(run.locale))
        if self.error_handoff:
            error.apology = apology
            raise error
        # The exception block's own actions can fail too.
        if run.hops >= MAX_REDIRECT_HOPS:
            raise error
        run.hops += 1
        run.say(apology)
        return run.to_exception_block()
