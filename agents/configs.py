"""An agent's config, from the cache at `agent:{agentId}` to a session's `configSnapshot`."""

from typing import Any

import msgspec
from django.conf import settings

from agents.providers import ModelFault, model_of
from agents.specs import AgentSpec
from flowai.base import redis
from flowai.engine.bot import Bot
from flowai.engine.errors import missing_agent
from flowai.engine.limits import DAY_MS

Snapshot = dict[str, Any]


def is_filled(snapshot: Snapshot) -> bool:
    return bool(snapshot["provider"])


def agent_in(snapshot: Snapshot) -> AgentSpec:
    fields = {name: value for name, value in snapshot.items() if name not in ("agentId", "maxMessages")}
    return AgentSpec.model_validate(fields | {"id": snapshot["agentId"]})


def snapshot_from(bot: Bot, agent_id: str) -> Snapshot:
    """It names its provider and holds no key."""
    written = next((agent for agent in bot.sections.get("agents", ()) if agent["id"] == agent_id), None)
    if written is None:
        raise ModelFault("missingAgent", missing_agent(agent_id).cause)
    agent = AgentSpec.model_validate(written)
    always = {"agentId": agent_id, "systemPrompt": "", "provider": agent.provider, "guardrails": []}
    return always | {name: value for name, value in written.items() if name != "id"} | {"model": model_of(agent)}


async def cached_snapshot(bot: Bot, agent_id: str, generation: str) -> Snapshot:
    """An agent's id is unique only in its router, so the key is a hash with a field for each router."""
    key, client = f"agent:{agent_id}", redis.async_client()
    version = [generation, settings.FLOWAI_AGENT_MODEL]
    cached = msgspec.json.decode(await client.hget(key, bot.router.id) or "{}")
    if cached.get("version") == version:
        return cached["config"]
    config = snapshot_from(bot, agent_id)
    encoded = msgspec.json.encode({"version": version, "config": config})
    await client.pipeline().hset(key, bot.router.id, encoded).pexpire(key, DAY_MS).execute()
    return config
