"""All that a flow can name, for an editor's pick-lists and completion."""

from collections.abc import Iterator
from typing import Any

from flowai.engine.problems import objects_in
from flowai.engine.templates import from_json
from flowai.flows.checks.channels import tokens_of_nobody
from flowai.flows.checks.variables import BUILT_IN_ROOTS, Variables
from flowai.flows.checks.written import actions_in
from flowai.flows.rehearsal.cast import stored_bot
from flowai.flows.shapes import Shape
from flowai.flows.workspace import Workspace

_TOKENS_OF_EVENTS = (
    *("input", "message.type", "message.text", "errorVariable", "agent.endReason", "agent.summary"),
    *(f"ticket.{name}" for name in ("id", "number", "queueId", "tags", "closeReason")),
    *(f"session.{name}.name" for name in ("currentFlow", "currentBlock", "previousBlock")),
)


class Reference(Shape):
    id: str
    name: str


class FlowReference(Reference):
    blocks: list[Reference]


class References(Shape):
    flows: list[FlowReference]
    queues: list[Reference]
    agents: list[Reference]
    tools: list[Reference]
    endpoints: list[Reference]
    variables: list[str]
    tokens: list[str]


def references(workspace: Workspace) -> References:
    bot, written = stored_bot(workspace.router), workspace.written
    tokens = tokens_of_nobody(bot)
    context_keys = {
        str(action.get("key", "")) for flow in written.values() for _, action in actions_in(flow, "setContactContext")
    }
    return References(
        flows=[
            FlowReference(id=id, name=workspace.flows[id].name, blocks=_named(flow["blocks"], "title"))
            for id, flow in written.items()
        ],
        queues=_named(bot.sections.get("queues"), "name"),
        agents=_named(bot.sections.get("agents"), "name"),
        tools=[Reference(id=id, name=id) for id in bot.tools],
        endpoints=[Reference(id=id, name=endpoint.title or id) for id, endpoint in bot.endpoints.items()],
        variables=sorted(Variables(bot, written.values()).names - {""}),
        tokens=[
            *_TOKENS_OF_EVENTS,
            *(name for root in BUILT_IN_ROOTS for name in _paths(root, from_json(tokens(root)))),
            *(f"contact.context.{key}" for key in sorted(context_keys - {""})),
            *(f"secret.{name}" for name in bot.secrets),
        ],
    )


def _named(items: Any, field: str) -> list[Reference]:
    return [Reference(id=item["id"], name=str(item.get(field) or item["id"])) for _, item in objects_in(items)]


def _paths(path: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _paths(f"{path}.{key}", child)
    else:
        yield path
