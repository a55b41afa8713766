"""Where an agent's requests go, and with which key."""

from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from agents.specs import SERVER_PROVIDER, AgentSpec
from flowai.engine.wording import Phrase

_OPENAI = "https://api.openai.com/v1"


@dataclass(eq=False)
class ModelFault(Exception):
    kind: str
    cause: Phrase
    is_passing: bool = False
    http_status: int | None = None
    retry_after_ms: int = 0
    code: str | None = None


@dataclass(frozen=True)
class Connection:
    base_url: str
    api_key: str = field(repr=False)
    is_the_servers: bool
    """The operator chose this address. Any other was typed by a builder, and gets nothing of the server's."""


def connection_to(provider_id: str, providers: list[dict[str, Any]]) -> Connection:
    provider = next((provider for provider in providers if provider["id"] == provider_id), None)
    if provider is None and provider_id != SERVER_PROVIDER:
        raise ModelFault("agentSetup", Phrase('This router has no provider "%(id)s".', id=provider_id))
    key = (provider and provider.get("apiKey")) or ""
    if provider and provider.get("baseUrl"):
        return Connection(provider["baseUrl"], key, is_the_servers=False)
    if not (key or settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL):
        cause = Phrase(
            'The provider "%(id)s" has no key. Set OPENAI_API_KEY on the server, or add a provider with a key.',
            id=provider_id,
        )
        raise ModelFault("agentSetup", cause)
    return Connection(settings.OPENAI_BASE_URL or _OPENAI, key or settings.OPENAI_API_KEY, is_the_servers=True)


def model_of(agent: AgentSpec) -> str:
    if model := agent.model or settings.FLOWAI_AGENT_MODEL:
        return model
    cause = Phrase('The agent "%(id)s" has no model. Name one, or set FLOWAI_AGENT_MODEL on the server.', id=agent.id)
    raise ModelFault("agentSetup", cause)


def what_is_missing(agent: AgentSpec, providers: list[dict[str, Any]]) -> list[Phrase]:
    missing = []
    for need in (lambda: connection_to(agent.provider, providers), lambda: model_of(agent)):
        try:
            need()
        except ModelFault as fault:
            missing.append(fault.cause)
    return missing
