"""One process's view of every router, kept in step with the copy in Redis."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from cachetools import LRUCache

from flowai.base import redis
from flowai.base.database import in_thread
from flowai.base.encryption import decrypt
from flowai.engine.bot import Bot, Endpoint, RouterSpec, Tool
from flowai.engine.definition import Flow, FlowDefinition
from flowai.flows import mirror
from flowai.flows.models import FlowVersion

View = TypeVar("View")

_CACHED_BLOCKS = 50_000


def bot_from(snapshot: dict[str, Any]) -> Bot:
    sections = dict(snapshot)
    return Bot(
        router=RouterSpec.model_validate(sections.pop("router")),
        flow_versions=sections.pop("flows"),
        endpoints={spec["id"]: Endpoint.model_validate(spec) for spec in sections.pop("endpoints", ())},
        tools={spec["id"]: Tool.model_validate(spec) for spec in sections.pop("tools", ())},
        secrets=sections.pop("secrets", {}),
        sections=sections,
    )


class _Copy:
    def __init__(self, revision: bytes, encrypted: bytes) -> None:
        self.revision, self.snapshot = revision, decrypt(encrypted)

    @cached_property
    def bot(self) -> Bot:
        return bot_from(self.snapshot)


class Catalog:
    def __init__(self) -> None:
        self.generation = ""
        self._routers: dict[str, _Copy] = {}
        self._views: dict[Callable[..., Any], Any] = {}
        self._flows: LRUCache[str, Flow] = LRUCache(_CACHED_BLOCKS, lambda flow: min(len(flow.blocks), _CACHED_BLOCKS))
        self._refreshing = asyncio.Lock()

    def bot(self, router_id: str) -> Bot:
        return self._routers[router_id].bot

    def view(self, build: Callable[[dict[str, dict[str, Any]]], View]) -> View:
        """What `build` makes of all the routers' snapshots, built again only when one changes."""
        if build not in self._views:
            self._views[build] = build({id: copy.snapshot for id, copy in self._routers.items()})
        return self._views[build]

    async def catch_up(self, generation: str | None = None) -> None:
        """`generation` is the one that Redis gave a moment ago, if the caller has it."""
        if generation and generation == self.generation:
            return
        async with self._refreshing:
            while not (latest := await redis.async_client().get(mirror.GENERATION)):
                await in_thread(mirror.reconcile)
            if latest.decode() != self.generation:
                await self._refresh()
                self.generation = latest.decode()

    async def flow(self, version_id: str) -> Flow | None:
        if flow := self._flows.get(version_id):
            return flow
        encoded = await redis.async_client().get(mirror.version_key(version_id)) or await in_thread(_read, version_id)
        if encoded and version_id not in self._flows:
            version = msgspec.json.decode(encoded)
            definition = FlowDefinition.model_validate(version["definition"])
            self._flows[version_id] = Flow(version["id"], version["name"], version_id, definition)
        return self._flows.get(version_id)

    async def _refresh(self) -> None:
        revisions = {id.decode(): r for id, r in (await redis.async_client().hgetall(mirror.REVISIONS)).items()}
        routers = {id: copy for id, copy in self._routers.items() if copy.revision == revisions.get(id)}
        if changed := [id for id in revisions if id not in routers]:
            snapshots = zip(changed, await redis.async_client().hmget(mirror.ROUTERS, changed), strict=True)
            routers |= {id: _Copy(revisions[id], encrypted) for id, encrypted in snapshots if encrypted}
        self._routers, self._views = routers, {}


def _read(version_id: str) -> bytes | None:
    version = FlowVersion.objects.filter(id=version_id).first()
    return mirror.encode_version(version) if version else None
