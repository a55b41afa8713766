"""The tools that an agent is offered, and the check of each call that it makes."""

from typing import Any

from agents.specs import AgentSpec
from flowai.engine.arguments import check_arguments
from flowai.engine.bot import Bot
from flowai.engine.errors import FlowError
from flowai.engine.session import AgentState
from flowai.engine.stay.builtins import END, NAMES, RETURN, SAVE, TO_AGENT, TO_HUMAN
from flowai.engine.templates import as_json

SEARCH = "searchKnowledge"
BUILT_IN = NAMES | {SEARCH}

Definition = dict[str, Any]


def _definition(name: str, description: str, parameters: dict[str, Any]) -> Definition:
    # Left to itself, the server makes the schema strict, and with that every optional field required.
    return {"type": "function", "name": name, "description": description, "parameters": parameters, "strict": False}


def _built_in(name: str, description: str, required: tuple[str, ...] = (), /, **fields: dict[str, Any]) -> Definition:
    return _definition(name, description, {"type": "object", "properties": fields, "required": list(required)})


def _text(description: str, **more: Any) -> dict[str, Any]:
    return {"type": "string", "description": description, **more}


def offered(bot: Bot, agent: AgentSpec, state: AgentState) -> dict[str, Definition]:
    queues = {queue["id"]: queue.get("name", queue["id"]) for queue in bot.sections.get("queues", ())}
    peers = {
        peer["id"]: peer.get("description") or peer.get("name") or peer["id"]
        for peer in bot.sections["agents"]
        if peer["id"] in agent.transfer_to
    }
    summary, farewell = _text("What the contact wanted and what was done."), _text("Said to the contact first.")
    tools = [
        *(_definition(id, tool.description, tool.parameters) for id in agent.tools if (tool := bot.tools.get(id))),
        _built_in(END, "Ends your part, once the contact needs nothing more.", summary=summary, message=farewell),
        _built_in(
            TO_HUMAN,
            "Hands the conversation to a person, when the contact asks for one or you cannot help.",
            reason=_text("Why a person is needed."),
            summary=summary,
            queueId=_text(f"The id of one of these queues, if one clearly fits: {as_json(queues)}"),
            message=farewell,
        ),
    ]
    if peers:
        agent_id = _text(f"One of: {as_json(peers)}", enum=list(peers))
        comes_back = {"type": "boolean", "description": "Whether it should hand back to you when it is done."}
        about = "Passes the conversation to another agent, which answers at once."
        tools.append(_built_in(TO_AGENT, about, ("agentId",), agentId=agent_id, returnToOrchestrator=comes_back))
    if state.agent_chain[-1].return_to_parent:
        tools.append(_built_in(RETURN, "Hands back to the agent that called you, once you are done.", summary=summary))
    if agent.variables:
        name, about = _text("The variable.", enum=agent.variables), "Saves a value for the rest of the conversation."
        tools.append(_built_in(SAVE, about, ("name", "value"), name=name, value=_text("Its value.")))
    if agent.knowledge:
        about = "Searches the business's articles. Use it before answering about its products, rules or policies."
        query = _text(f"A few keywords, in the language of the locale {bot.router.locale}.")
        tools.append(_built_in(SEARCH, about, ("query",), query=query))
    return {tool["name"]: tool for tool in tools}


def problem_with(tools: dict[str, Definition], name: str, arguments: Any) -> str | None:
    """In the words that the model is answered with."""
    if name not in tools:
        return f"There is no such tool. The tools are: {', '.join(tools)}."
    if not isinstance(arguments, dict):
        return "The arguments are not a JSON object."
    try:
        check_arguments(tools[name]["parameters"], arguments)
    except FlowError as error:
        return str(error.cause)
    return None
