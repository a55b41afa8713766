"""Keeps a copy of every router's configuration in Redis, so that workers run with PostgreSQL down."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import msgspec
from django.db import transaction

from flowai.base import redis
from flowai.base.encryption import decrypt, encrypt
from flowai.engine.limits import MAX_DURATION_MS
from flowai.flows.botfile.exporting import export_router
from flowai.flows.botfile.section import SECTIONS
from flowai.flows.models import FlowVersion, Router

GENERATION = "config:generation"
"""Changes with every change below. It is random, since a counter would repeat itself after Redis is wiped."""
REVISIONS = "config:revisions"
ROUTERS = "config:routers"


def version_key(version_id: str) -> str:
    return f"config:version:{version_id}"


def encode_version(version: FlowVersion) -> bytes:
    return msgspec.json.encode({"id": version.flow_id, "name": version.name, "definition": version.definition})


@contextmanager
def changing(router_id: str) -> Iterator[None]:
    """Wrap every change to a router, or to anything in its bot file, in this."""
    with transaction.atomic():
        _lock(router_id)
        yield
        Router.objects.filter(id=router_id).update(revision=uuid4())
        transaction.on_commit(lambda: _copy(router_id))


def reconcile() -> None:
    """Repairs the copy after Redis has lost it, or after a crash between a change and its copying."""
    copied = {key.decode(): value.decode() for key, value in redis.client().hgetall(REVISIONS).items()}
    stored = {id: str(revision) for id, revision in Router.objects.values_list("id", "revision")}
    for router_id in copied.keys() | stored.keys():
        if copied.get(router_id) != stored.get(router_id):
            _copy(router_id)
    if not redis.client().exists(GENERATION):
        redis.client().set(GENERATION, uuid4().hex, nx=True)


def _lock(router_id: str) -> Router | None:
    # Not a key lock, so that contacts and tickets can still be created meanwhile.
    return Router.objects.select_for_update(no_key=True).filter(id=router_id).first()


@transaction.atomic
def _copy(router_id: str) -> None:
    # Under the row's lock, an older snapshot cannot overwrite a newer one.
    router = _lock(router_id)
    previous = redis.client().hget(ROUTERS, router_id)
    old_versions = set(decrypt(previous)["flows"].values()) if previous else set()
    writes = redis.client().pipeline()
    if router:
        snapshot: dict[str, Any] = {key: section.snapshot(router) for key, section in SECTIONS.items()}
        versions = set(map(str, snapshot["flows"].values()))
        for version in FlowVersion.objects.filter(id__in=versions - old_versions):
            writes.set(version_key(str(version.id)), encode_version(version))
        old_versions -= versions
        writes.hset(ROUTERS, router_id, encrypt(snapshot | {"router": export_router(router)}))
        writes.hset(REVISIONS, router_id, str(router.revision))
    else:
        writes.hdel(ROUTERS, router_id)
        writes.hdel(REVISIONS, router_id)
    for version_id in old_versions:
        writes.pexpire(version_key(version_id), MAX_DURATION_MS)
    # An absent generation means that the copy is not whole yet, and only `reconcile` may say that it is.
    writes.set(GENERATION, uuid4().hex, xx=True)
    writes.execute()
