"""A router as its workers see it now, for code that has no event loop."""

from functools import lru_cache
from typing import Any

from flowai.base import redis
from flowai.base.encryption import decrypt
from flowai.engine.bot import Bot
from flowai.engine.definition import Flow, FlowDefinition
from flowai.flows import mirror
from flowai.flows.catalog import bot_from
from flowai.flows.models import FlowVersion, Router


def current_bot(router_id: str) -> Bot:
    if not redis.client().hexists(mirror.REVISIONS, router_id):
        mirror.reconcile()
    if not (revision := redis.client().hget(mirror.REVISIONS, router_id)):
        raise Router.DoesNotExist(router_id)
    return _bot(router_id, revision)


@lru_cache(32)
def _bot(router_id: str, revision: bytes) -> Bot:
    return bot_from(decrypt(redis.client().hget(mirror.ROUTERS, router_id)))


def latest_flow(bot: Bot, flow_id: str) -> Flow | None:
    return flow_version(bot.flow_versions.get(flow_id))


@lru_cache(128)
def flow_version(version_id: Any) -> Flow | None:
    version = FlowVersion.objects.filter(id=version_id).first()
    if not version:
        return None
    return Flow(version.flow_id, version.name, str(version.id), FlowDefinition.model_validate(version.definition))


def place_names(version_id: Any, flow_id: str, block_id: str) -> dict[str, str]:
    flow = flow_version(version_id)
    block = flow.blocks.get(block_id) if flow else None
    return {"flowName": flow.name if flow else flow_id, "blockName": block.name if block else block_id}
