"""A reply that an attendant may edit and send."""

from typing import Any

from django.utils.translation import gettext as _

from agents import guardrails, knowledge, prompting
from agents.botfile import stored_agents, stored_providers
from agents.budgets import Account
from agents.consulting import consult
from agents.formatting import for_channel
from agents.masking import Masker
from agents.model import Clients, Model
from agents.models import Usage
from agents.providers import connection_to, what_is_missing
from agents.specs import AgentSpec
from flowai.base.errors import Refused
from flowai.engine.session import AgentMessage
from flowai.engine.stay import transcript
from flowai.engine.templates import as_json
from helpdesk.models import Ticket
from helpdesk.templating import tokens_of_tickets
from sessions_app.models import Message

_READ_MESSAGES = 40
_TASK = (
    "A human attendant has now taken over this conversation, and you have no tools. Write only the next message that "
    "the attendant could send to the contact, in the contact's language. Promise nothing that you cannot know."
)


def _ready_agents(ticket: Ticket) -> list[AgentSpec]:
    agents = stored_agents(ticket.router_id)
    providers = stored_providers(ticket.router_id) if agents else []
    return [agent for agent in agents if not what_is_missing(agent, providers)]


def is_available(ticket: Ticket) -> bool:
    return ticket.kind == Ticket.Kind.HUMAN and not ticket.closed_at and bool(_ready_agents(ticket))


def write(ticket: Ticket) -> str:
    """By the agent that last talked to this contact, or else the router's first."""
    last_id = Usage.objects.filter(ticket__chat=ticket.chat_id).order_by("id").values_list("agent_id", flat=True).last()
    agent = max(_ready_agents(ticket), key=lambda agent: agent.id == last_id)
    # The history holds all that any of the router's agents was told.
    masker = Masker(guardrails.masked_kinds(stored_agents(ticket.router_id)), str(ticket.id))
    (tokens,), messages = tokens_of_tickets([ticket]), _conversation(ticket)
    router, providers, source = tokens.bot.router, stored_providers(ticket.router_id), ticket.chat.channel.type
    context = tokens.session.profile.context
    parts = [prompting.instructions(agent, tokens, as_json(context) if context else "", masker)]
    asked = " ".join(message.content for message in reversed(messages[-6:]) if message.role == "user")
    if agent.knowledge and (passages := knowledge.search(router, asked)):
        parts.append(f"From the business's articles, as JSON:\n{masker.hide(as_json(passages))}")

    async def ask(clients: Clients) -> str:
        model = Model(agent, clients, connection_to(agent.provider, providers), masker, Account.of(router, agent.id))
        if await guardrails.spent_budget(model):
            return ""
        # Last, since some servers take a closing message of the assistant's for one to continue.
        input: list[dict[str, Any]] = [*prompting.items(messages), {"role": "user", "content": f"[{_TASK}]"}]
        return (await model.respond("\n\n".join(parts), input)).answer

    if not (suggestion := consult(ask)):
        raise Refused("noSuggestion", _("The AI agent suggested nothing. It may have used up today's token budget."))
    return for_channel(masker.restore_for_reading(suggestion), source)


def _conversation(ticket: Ticket) -> list[AgentMessage]:
    newest = Message.objects.filter(chat=ticket.chat_id).exclude(text="").order_by("-position")[:_READ_MESSAGES]
    return [
        AgentMessage(role="user" if direction == "in" else "assistant", content=transcript.clipped(text, 4_000))
        for direction, text in reversed(newest.values_list("direction", "text"))
    ]
