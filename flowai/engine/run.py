"""The working state of one run: all that one event causes."""

from collections.abc import Sequence
from uuid import NAMESPACE_OID, uuid5

from flowai.engine.bot import Bot
from flowai.engine.conditions import Branch, Condition, all_hold
from flowai.engine.definition import Block, Flow
from flowai.engine.effects import Effect
from flowai.engine.errors import missing_block, missing_flow
from flowai.engine.messages import Option, Outbound, Text
from flowai.engine.place import Place
from flowai.engine.services import Services
from flowai.engine.session import JumpTarget, Phase, Session, Value, check_size
from flowai.engine.templates import render
from flowai.engine.tokens import Tokens
from flowai.engine.trace import MAX_SHOWN_CHARS, Compared, Left, Step, Visited


class Run:
    flow: Flow
    block: Block

    def __init__(self, bot: Bot, session: Session, event_id: str, services: Services) -> None:
        self.bot, self.session, self.event_id, self.services = bot, session, event_id, services
        self.is_timer = False
        self.locale = bot.router.locale
        self.tokens = Tokens(bot, session, services.now())
        self.phase: Phase = "navigation"
        self.index = 0
        self.hops = 0
        self.blocks_entered = 0
        self.options: list[Option] = []
        """The options that the current block has shown."""
        self.has_ended = False
        self.said: list[Outbound] = []
        self.effects: list[Effect] = []
        self.steps: list[Step] = []

    async def latest_flow(self, flow_id: str) -> Flow:
        return await self.flow_version(flow_id, self.bot.flow_versions.get(flow_id))

    async def flow_version(self, flow_id: str, version_id: str | None) -> Flow:
        if flow := version_id and await self.services.flow(version_id):
            return flow
        raise missing_flow(flow_id)

    async def place_of(self, flow_id: str, block_id: str | None) -> Place:
        """The entry to a block, by default the onboarding one, in the flow's latest version."""
        flow = await self.latest_flow(flow_id)
        block_id = block_id or flow.definition.onboarding_block_id
        if block_id not in flow.blocks:
            raise missing_block(flow_id, block_id)
        return Place(flow, block_id)

    async def return_to_current_block(self) -> None:
        """Picks up where the session stopped, on the version that it stopped in."""
        session = self.session
        flow = await self.flow_version(session.flow_id, session.flow_version_id)
        self.move_to(flow, session.current_block_id or flow.definition.onboarding_block_id)

    async def leave_current_block(self) -> Place:
        await self.return_to_current_block()
        return Place(self.flow, self.block.id, "outputActions")

    async def jump(self, target: JumpTarget) -> Place:
        return await self.place_of(target.flow_id or self.session.flow_id, target.block_id)

    def stands_at(self, place: Place) -> bool:
        return bool(self.steps) and self.flow is place.flow and self.block.id == place.block_id

    def move_to(self, flow: Flow, block_id: str) -> None:
        if block_id not in flow.blocks:
            self.phase = "navigation"
            raise missing_block(flow.id, block_id)
        self.flow, self.block = flow, flow.blocks[block_id]
        self.session.flow_id, self.session.flow_version_id = flow.id, flow.version_id
        self.tokens.block_id = block_id
        self.steps.append(Visited(flow.id, flow.version_id, block_id))

    def to_exception_block(self) -> Place:
        self.steps.append(Left("exception", self.flow.exception_block_id))
        return Place(self.flow, self.flow.exception_block_id)

    def render(self, template: str) -> str:
        return render(template, self.tokens)

    def say(self, text: str) -> None:
        if text.strip():
            self.said.append(Text(text=text))

    def shown(self, text: str, limit: int = MAX_SHOWN_CHARS) -> str:
        """`text` as a trace or an error may keep it."""
        return self.bot.redact(text)[:limit]

    def holds(self, conditions: Sequence[Condition]) -> bool:
        return all_hold(conditions, self.tokens, self.locale, self._note_comparison)

    def first_branch(self, branches: Sequence[Branch]) -> int | None:
        return next((index for index, branch in enumerate(branches) if self.holds(branch.conditions)), None)

    def set_variable(self, name: str | None, value: Value) -> None:
        if name:
            self.replace_variables(self.session.variables | {name: value})

    def forget(self, name: str | None) -> None:
        self.session.variables.pop(name or "", None)

    def replace_variables(self, variables: dict[str, Value]) -> None:
        check_size(variables)
        self.session.variables = variables

    def idempotency_key(self) -> str:
        """The same when a crashed run is redone, and different for every other call."""
        place = f"{self.session.contact_identity} {self.event_id} {self.blocks_entered} {self.phase} {self.index}"
        return str(uuid5(NAMESPACE_OID, place))

    def _note_comparison(self, source: str, comparison: str, values: list[str], holds: bool) -> None:
        self.steps.append(Compared(self.shown(source), comparison, [self.shown(value) for value in values[:10]], holds))
