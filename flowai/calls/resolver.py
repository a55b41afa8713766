"""DNS for outbound calls. The client connects only to what this returns, so a name cannot change after its check."""

import asyncio
import socket
from concurrent.futures import Future
from threading import Thread

from aiohttp.abc import AbstractResolver, ResolveResult

from flowai.calls.addresses import AddressPolicy


class AddressRefused(Exception):
    pass


class GuardedResolver(AbstractResolver):
    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        permitted = [
            ResolveResult(hostname=host, host=address, port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST)
            for kind, address in await _look_up(host, family)
            if self._policy.permits(host, address)
        ]
        if not permitted:
            raise AddressRefused
        return permitted

    async def close(self) -> None:
        """Nothing is held between look-ups."""


async def _look_up(host: str, family: int) -> list[tuple[int, str]]:
    # A thread each: uvloop runs two look-ups at a time, so two dead name servers would hold up every other call.
    found: Future[list[tuple[int, str]]] = Future()
    found.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            records = socket.getaddrinfo(host, None, family, socket.SOCK_STREAM)
            found.set_result([(kind, str(address[0])) for kind, *_, address in records])
        except OSError as error:
            found.set_exception(error)

    Thread(target=ask, name="dns", daemon=True).start()
    return await asyncio.wrap_future(found)
