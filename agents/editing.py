"""Changing one agent or provider at a time. The admin and the API both come through here."""

from django.utils.translation import gettext as _

from agents.botfile import broken_references, store_provider, stored_agents
from agents.models import Agent, Provider
from agents.specs import SERVER_PROVIDER, AgentSpec, ProviderSpec
from flowai.base.errors import Refused
from flowai.flows import editing
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.mirror import changing
from flowai.flows.models import Router


def save_agent(router: Router, spec: AgentSpec) -> None:
    with changing(router.id):
        editing.save_part(router, Agent, spec)
        if problems := list(broken_references(router, spec)):
            raise InvalidBotFile(*problems)


def save_provider(router: Router, spec: ProviderSpec) -> None:
    with changing(router.id):
        if problems := list(store_provider(router, spec)):
            raise InvalidBotFile(*problems)


def users_of(part: Agent | Provider) -> list[str]:
    """The other agents that would break without it."""
    agents = stored_agents(part.router_id)
    if isinstance(part, Agent):
        return [agent.id for agent in agents if part.key in agent.transfer_to and agent.id != part.key]
    return [agent.id for agent in agents if agent.provider == part.key != SERVER_PROVIDER]


def delete(part: Agent | Provider) -> None:
    with changing(part.router_id):
        if users := users_of(part):
            raise Refused("inUse", _('The agent "%(id)s" uses it.') % {"id": users[0]})
        editing.delete_part(part)
