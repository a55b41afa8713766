"""Resumes a copy of a frozen session and throws the result away."""

import asyncio
from typing import Any

import msgspec

from flowai.base.redis import close_async_client
from flowai.engine.bot import Bot
from flowai.engine.calls import HttpRequest, HttpResponse
from flowai.engine.events import Unfreeze
from flowai.engine.messages import Typing, as_plain_text
from flowai.engine.run import Run
from flowai.engine.session import Session, Value
from flowai.engine.turn import play
from flowai.flows.catalog import Catalog
from flowai.flows.services import RealServices
from sessions_app import supervision
from sessions_app.console.bots import current_bot, place_names
from sessions_app.console.redaction import redacted
from sessions_app.console.traces import by_block


class _CallWithheld(Exception):
    def __init__(self, request: HttpRequest) -> None:
        self.request = request


class _Offline(RealServices):
    """What follows a call depends on its answer, so the run stops there instead of guessing."""

    async def http(self, request: HttpRequest) -> HttpResponse:
        raise _CallWithheld(request)


def dry_run(
    session: Session, flow_id: str | None, block_id: str | None, variables: dict[str, Value], call_apis: bool
) -> dict[str, Any]:
    bot = current_bot(session.router_id)
    event = supervision.plan_resume(bot, session, flow_id, block_id, variables)
    before = msgspec.to_builtins(session.variables)
    run, withheld = asyncio.run(_play(bot, session, event, RealServices if call_apis else _Offline))
    frozen = session.frozen_by_error
    outcome = "withheld" if withheld else "frozen" if frozen else "ended" if run.has_ended else session.mode
    changed = {name: value for name, value in session.variables.items() if before.get(name) != value}
    return {
        "outcome": outcome,
        "messages": redacted(bot, [as_plain_text(said) for said in run.said if not isinstance(said, Typing)]),
        "error": frozen and frozen.message,
        "call": withheld and {"method": withheld.method, "url": bot.redact(withheld.url)},
        "variables": redacted(bot, changed),
        "trace": by_block(run.steps),
    } | place_names(session.flow_version_id, session.flow_id, run.tokens.block_id or "")


async def _play(
    bot: Bot, session: Session, event: Unfreeze, kind: type[RealServices]
) -> tuple[Run, HttpRequest | None]:
    services = kind(Catalog().flow)
    run = Run(bot, session, event.id, services)
    try:
        await play(run, event)
    except _CallWithheld as call:
        return run, call.request
    finally:
        await services.aclose()
        await close_async_client()
    return run, None
