from typing import TYPE_CHECKING, Literal

from flowai.engine.actions.base import BaseAction
from flowai.engine.errors import FlowError, missing_flow
from flowai.engine.limits import MAX_REDIRECT_HISTORY, MAX_REDIRECT_HOPS
from flowai.engine.place import Place
from flowai.engine.session import ReturnPoint
from flowai.engine.spec import Id, Name
from flowai.engine.wording import Phrase

if TYPE_CHECKING:
    from flowai.engine.run import Run


class RedirectToBot(BaseAction):
    type: Literal["redirectToBot"]
    flow_id: Id
    block_id: Name | None = None
    execute_on_entry: bool = True

    async def perform(self, run: "Run") -> Place:
        place = await run.place_of(self.flow_id, self.block_id)
        if run.hops >= MAX_REDIRECT_HOPS:
            cause = Phrase("More than %(limit)s redirects in one run.", limit=MAX_REDIRECT_HOPS)
            raise FlowError("tooManyHops", cause)
        run.hops += 1
        history = run.session.redirect_history
        history.append(ReturnPoint(flow_id=run.flow.id, block_id=run.block.id, flow_version_id=run.flow.version_id))
        del history[:-MAX_REDIRECT_HISTORY]
        place.stage = "entry" if self.execute_on_entry else "parked"
        return place


class ReturnToFlow(BaseAction):
    type: Literal["returnToFlow"]

    async def perform(self, run: "Run") -> Place:
        history = run.session.redirect_history
        if not history:
            raise FlowError("nowhereToReturn", Phrase("returnToFlow has no earlier redirectToBot to return to."))
        origin = history[-1]
        if origin.flow_id not in run.bot.flow_versions:
            raise missing_flow(origin.flow_id)
        flow = await run.flow_version(origin.flow_id, origin.flow_version_id)
        history.pop()
        # Past the origin's actions, or its redirectToBot would run again.
        return Place(flow, origin.block_id, "outputConditions")
