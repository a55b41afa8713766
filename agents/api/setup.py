"""Agents and providers, in the bot file's own shapes. A change applies to the stays that begin after it."""

from typing import Any

from django.shortcuts import get_object_or_404

from agents import editing, playground
from agents.botfile import provider_as_written
from agents.models import Agent, Provider
from agents.playground import PlaygroundMessage, PlaygroundTurn
from agents.specs import AgentSpec, ProviderSpec
from flowai.flows.api.base import BuilderView, find_router, list_of, operation, whole
from flowai.flows.api.routers import require_same_id
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.editing import delete_part


def permissions_on(model: str) -> dict[str, str]:
    actions = {"GET": "view", "POST": "add", "PUT": "change", "DELETE": "delete"}
    return {method: f"agents.{action}_{model}" for method, action in actions.items()}


class AgentsView(BuilderView):
    permission = "agents.view_agent"

    @operation("agents_list", list_of(AgentSpec))
    def get(self, router_id: str) -> Any:
        return whole(SECTIONS["agents"].export(find_router(router_id)))


class AgentView(BuilderView):
    permission = permissions_on("agent")

    @operation("agents_read", AgentSpec)
    def get(self, router_id: str, id: str) -> Any:
        return get_object_or_404(Agent, router=router_id, key=id).spec

    @operation("agents_save", AgentSpec, takes=AgentSpec)
    def put(self, router_id: str, id: str, body: AgentSpec) -> Any:
        """Makes it or replaces it. A stay in progress keeps the config that it began with."""
        require_same_id(body, id)
        editing.save_agent(find_router(router_id), body)
        return body.as_written()

    @operation("agents_delete")
    def delete(self, router_id: str, id: str) -> None:
        delete_part(get_object_or_404(Agent, router=router_id, key=id))


class PlaygroundView(BuilderView):
    permission = "agents.change_agent"

    @operation("agents_talk", PlaygroundTurn, takes=PlaygroundMessage)
    def post(self, router_id: str, id: str, body: PlaygroundMessage) -> PlaygroundTurn:
        """Says something to the agent, and waits for its turn. Its model and its tools are really called."""
        get_object_or_404(Agent, router=router_id, key=id)
        return playground.talk(self.request.user.pk or 0, router_id, id, body)


class ProvidersView(BuilderView):
    permission = "agents.view_provider"

    @operation("providers_list", list_of(ProviderSpec))
    def get(self, router_id: str) -> Any:
        """Nothing reads a key back: `apiKey` is null where one is stored."""
        return whole(SECTIONS["providers"].export(find_router(router_id)))


class ProviderView(BuilderView):
    permission = permissions_on("provider")

    @operation("providers_read", ProviderSpec)
    def get(self, router_id: str, id: str) -> Any:
        return provider_as_written(get_object_or_404(Provider, router=router_id, key=id))

    @operation("providers_save", ProviderSpec, takes=ProviderSpec)
    def put(self, router_id: str, id: str, body: ProviderSpec) -> Any:
        """Makes it or replaces it. Without `apiKey`, the stored key stays, unless the base URL has changed."""
        require_same_id(body, id)
        editing.save_provider(find_router(router_id), body)
        return provider_as_written(Provider.objects.get(router=router_id, key=id))

    @operation("providers_delete")
    def delete(self, router_id: str, id: str) -> None:
        delete_part(get_object_or_404(Provider, router=router_id, key=id))
