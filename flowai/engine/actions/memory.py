"""Actions that remember something: in the session, on the contact, or for reports."""

from typing import TYPE_CHECKING, Any, Literal

from flowai.engine.actions.base import BaseAction
from flowai.engine.effects import TrackEvent, UpdateContact
from flowai.engine.spec import Name
from flowai.engine.templates import as_value, render_json

if TYPE_CHECKING:
    from flowai.engine.run import Run


class SetContextVariable(BaseAction):
    type: Literal["setContextVariable"]
    variable: Name
    value: Any = None

    async def perform(self, run: "Run") -> None:
        run.set_variable(self.variable, as_value(render_json(self.value, run.tokens)))


class SetContactContext(BaseAction):
    type: Literal["setContactContext"]
    key: Name
    value: Any = None

    async def perform(self, run: "Run") -> None:
        change = {self.key: as_value(render_json(self.value, run.tokens))}
        run.session.update_contact(None, None, change)
        run.effects.append(UpdateContact(context=change))


class SetContact(BaseAction):
    type: Literal["setContact"]
    name: str = ""
    email: str = ""

    async def perform(self, run: "Run") -> None:
        # A template that renders blank must not wipe what is known.
        name, email = run.render(self.name).strip() or None, run.render(self.email).strip() or None
        run.session.update_contact(name, email, {})
        if name or email:
            run.effects.append(UpdateContact(name=name, email=email))


class TrackEventAction(BaseAction):
    type: Literal["trackEvent"]
    category: str
    action: str = ""
    extras: dict[str, Any] = {}

    async def perform(self, run: "Run") -> None:
        run.effects.append(
            TrackEvent(
                flow_id=run.flow.id,
                block_id=run.block.id,
                category=run.render(self.category),
                action=run.render(self.action),
                extras=render_json(self.extras, run.tokens),
            )
        )
