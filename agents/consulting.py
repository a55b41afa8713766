"""Asking a model from a web request, while someone waits."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import TypeVar

from django.db import connection

from agents.model import Clients
from agents.providers import ModelFault
from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.base.redis import close_async_client
from flowai.flows.rehearsal.stage import Stage, on_stage

Result = TypeVar("Result")


def consult(work: Callable[[Clients], Awaitable[Result]]) -> Result:
    async def perform(stage: Stage) -> Result:
        try:
            async with aclosing(Clients()) as clients:
                return await work(clients)
        finally:
            await close_async_client()

    # Back to the pool, which a few slow models would otherwise empty.
    connection.close()
    try:
        return on_stage(perform)
    except ModelFault as fault:
        raise Refused(fault.kind, localized(fault.cause)) from None
