"""The sections `providers` and `agents`."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from agents.models import Agent, Provider
from agents.specs import SERVER_PROVIDER, AgentSpec, ProviderSpec
from agents.toolbox import BUILT_IN
from flowai.engine.errors import missing_agent, missing_tool
from flowai.engine.problems import Problem, objects_in
from flowai.engine.wording import Phrase
from flowai.flows.botfile.parts import StoredSpecs, removed
from flowai.flows.botfile.section import Load, Section, fill_field, no_stored_value
from flowai.flows.models import Router, Tool
from helpdesk.models import Queue


class Providers(Section):
    key, shape = "providers", list[ProviderSpec]

    def fill(self, written: Any, environment: Mapping[str, str]) -> Iterator[Problem]:
        for index, provider in objects_in(written):
            yield from (problem.under(index) for problem in fill_field(provider, "apiKey", environment))

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None:
            return
        left_out = Provider.objects.filter(router=load.router).exclude(key__in=[spec.id for spec in value])
        load.notes += (removed(self.key, provider.key) for provider in left_out)
        left_out.delete()
        for index, spec in enumerate(value):
            yield from (problem.under(index) for problem in store_provider(load.router, spec))

    def export(self, router: Router) -> Any:
        return [provider_as_written(provider) for provider in Provider.objects.filter(router=router).order_by("id")]

    def snapshot(self, router: Router) -> Any:
        return stored_providers(router.id)


def stored_providers(router_id: str) -> list[dict[str, Any]]:
    """With their keys."""
    providers = Provider.objects.filter(router=router_id).order_by("id")
    return [provider_as_written(provider) | {"apiKey": provider.api_key} for provider in providers]


def provider_as_written(provider: Provider) -> dict[str, Any]:
    fields = {"id": provider.key, "baseUrl": provider.base_url, "transcriptionModel": provider.transcription_model}
    return {name: value for name, value in fields.items() if value} | ({"apiKey": None} if provider.api_key else {})


def key_problem(provider: Provider, spec: ProviderSpec) -> Phrase | None:
    if spec.api_key is not None:
        return None
    if provider.api_key and provider.base_url != (spec.base_url or ""):
        # Or whoever may edit a provider could read its key, by pointing it at a server of their own.
        return Phrase("The base URL has changed, so the key must be given again.")
    return no_stored_value() if not provider.api_key and "api_key" in spec.model_fields_set else None


def store_provider(router: Router, spec: ProviderSpec) -> Iterator[Problem]:
    provider = Provider.objects.filter(router=router, key=spec.id).first() or Provider(router=router, key=spec.id)
    if cause := key_problem(provider, spec):
        yield Problem(("apiKey",), cause)
    provider.api_key = provider.api_key if spec.api_key is None else spec.api_key
    provider.base_url, provider.transcription_model = spec.base_url or "", spec.transcription_model or ""
    provider.save()


class Agents(StoredSpecs):
    key, shape, model, spec = "agents", list[AgentSpec], Agent, AgentSpec

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        yield from super().save(load, value)
        # A file that leaves the agents out can still remove a tool, a queue or a provider from under one.
        for index, spec in enumerate(value or stored_agents(load.router.id)):
            yield from (problem.under(index) for problem in broken_references(load.router, spec))

    def reason_to_keep(self, part: Any) -> str | None:
        users = users_of(part)
        return _('The agent "%(id)s" uses it.') % {"id": users[0]} if users else None


def stored_agents(router_id: str) -> list[AgentSpec]:
    specs = Agent.objects.filter(router=router_id).order_by("id").values_list("spec", flat=True)
    return list(map(AgentSpec.model_validate, specs))


def keys_in(model: Any, router: Router, **conditions: Any) -> list[str]:
    return list(model.objects.filter(router=router, **conditions).order_by("key").values_list("key", flat=True))


def broken_references(router: Router, spec: AgentSpec) -> Iterator[Problem]:
    if spec.provider not in (SERVER_PROVIDER, *keys_in(Provider, router)):
        yield Problem(("provider",), Phrase('This router has no provider "%(id)s".', id=spec.provider))
    tools, agents, queues = keys_in(Tool, router), keys_in(Agent, router), keys_in(Queue, router, is_active=True)
    for index, tool_id in enumerate(spec.tools):
        if tool_id in BUILT_IN:
            yield Problem(("tools", index), Phrase('"%(id)s" is the name of a built-in tool.', id=tool_id))
        elif tool_id not in tools:
            yield Problem(("tools", index), missing_tool(tool_id).cause)
    for index, agent_id in enumerate(spec.transfer_to):
        if agent_id not in agents:
            yield Problem(("transferTo", index), missing_agent(agent_id).cause)
    for path, queue_id in _queues_in(spec).items():
        if queue_id not in queues:
            yield Problem((*path, "queueId"), Phrase('This router has no queue "%(id)s".', id=queue_id))


def _queues_in(spec: AgentSpec) -> dict[tuple[Any, ...], str]:
    holders: dict[tuple[Any, ...], Any] = {("guardrails", index): rule for index, rule in enumerate(spec.guardrails)}
    holders["sentiment",] = spec.sentiment
    return {path: holder.queue_id for path, holder in holders.items() if getattr(holder, "queue_id", None)}


def users_of(part: Any) -> list[str]:
    """The agents that would break without it."""

    def needs(agent: AgentSpec) -> set[str]:
        by_kind = {
            Agent: set(agent.transfer_to) - {agent.id},
            Provider: {agent.provider} - {SERVER_PROVIDER},
            Tool: set(agent.tools),
            Queue: set(_queues_in(agent).values()),
        }
        return by_kind.get(type(part), set())

    return [agent.id for agent in stored_agents(part.router_id) if part.key in needs(agent)]
