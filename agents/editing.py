"""Changing one agent or provider at a time. The admin and the API both come through here."""

from agents.botfile import broken_references, store_provider
from agents.models import Agent
from agents.specs import AgentSpec, ProviderSpec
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
