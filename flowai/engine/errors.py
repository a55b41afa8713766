from dataclasses import dataclass

from flowai.engine.wording import Phrase


@dataclass(eq=False)
class FlowError(Exception):
    """The flow cannot go on. This is an outcome of the run; any other exception means the server is at fault."""

    kind: str
    cause: Phrase
    line: int | None = None
    http_status: int | None = None
    http_response: str | None = None
    apology: str | None = None
    """What the contact is told instead of the default."""


def missing_flow(flow_id: str) -> FlowError:
    return FlowError("missingFlow", Phrase('This router has no published flow "%(id)s".', id=flow_id))


def missing_block(flow_id: str, block_id: str) -> FlowError:
    return FlowError("missingBlock", Phrase('The flow "%(flow)s" has no block "%(id)s".', flow=flow_id, id=block_id))


def missing_endpoint(endpoint_id: str) -> FlowError:
    return FlowError("missingEndpoint", Phrase('This router has no endpoint "%(id)s".', id=endpoint_id))


def missing_tool(tool_id: str) -> FlowError:
    return FlowError("missingTool", Phrase('This router has no tool "%(id)s".', id=tool_id))


def missing_agent(agent_id: str) -> FlowError:
    return FlowError("missingAgent", Phrase('This router has no agent "%(id)s".', id=agent_id))
