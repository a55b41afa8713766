from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from agents.botfile import stored_providers
from agents.models import Agent
from agents.providers import what_is_missing
from agents.specs import AgentSpec
from flowai.base.admin import AdminPage
from flowai.base.language import localized
from helpdesk.access import SUPERVISE
from helpdesk.models.tickets import CLOSE_REASONS


def missing_for(agent: Agent) -> list[str]:
    missing = what_is_missing(AgentSpec.model_validate(agent.spec), stored_providers(agent.router_id))
    return list(map(localized, missing))


class StaysPage(AdminPage):
    permission, title, template_name = SUPERVISE, _("AI conversations"), "agents/stays.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_agents=Agent.objects.exists())


class PlaygroundPage(AdminPage):
    permission, title, template_name = "agents.change_agent", _("Playground"), "agents/playground.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        agent = get_object_or_404(Agent, pk=kwargs["pk"])
        setup = {"routerId": agent.router_id, "agentId": agent.key, "endReasons": CLOSE_REASONS}
        return super().get_context_data(agent=agent, missing=missing_for(agent), setup=setup)
