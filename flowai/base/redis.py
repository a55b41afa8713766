"""FlowAI's own connections to Redis, and its Lua scripts."""

import asyncio
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import redis
import redis.asyncio
from django.conf import settings
from redis.exceptions import NoScriptError

_OPTIONS: dict[str, Any] = {"socket_timeout": 5, "socket_connect_timeout": 2, "max_connections": 10_000, "protocol": 2}
_async_clients: WeakKeyDictionary[asyncio.AbstractEventLoop, Any] = WeakKeyDictionary()


# Both clients are typed Any because redis-py declares each command as returning either a value or an awaitable.
@cache
def client() -> Any:
    return redis.Redis.from_url(settings.REDIS_URL, **_OPTIONS)


def async_client() -> Any:
    loop = asyncio.get_running_loop()
    if (found := _async_clients.get(loop)) is None:
        found = _async_clients[loop] = redis.asyncio.Redis.from_url(settings.REDIS_URL, **_OPTIONS)
    return found


async def close_async_client() -> None:
    if found := _async_clients.pop(asyncio.get_running_loop(), None):
        await found.aclose()


class Script:
    """Takes one value and returns one, each as MessagePack: far cheaper than one Redis argument per field."""

    def __init__(self, *files: Path, returns: Any) -> None:
        self._source = "\n".join(file.read_text() for file in files)
        self._sha = sha1(self._source.encode(), usedforsecurity=False).hexdigest()
        self._decode = msgspec.msgpack.Decoder(returns).decode

    def run(self, value: Any) -> Any:
        packed = msgspec.msgpack.encode(value)
        try:
            return self._decode(client().evalsha(self._sha, 0, packed))
        except NoScriptError:
            return self._decode(client().eval(self._source, 0, packed))

    async def arun(self, value: Any) -> Any:
        packed = msgspec.msgpack.encode(value)
        try:
            return self._decode(await async_client().evalsha(self._sha, 0, packed))
        except NoScriptError:
            return self._decode(await async_client().eval(self._source, 0, packed))
