"""Meta's webhooks, as a plain ASGI application: Django's request cycle alone would cost more than a whole turn."""

import hmac
import json
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any
from urllib.parse import parse_qs

from flowai.base.outages import OUTAGES, report_outage
from flowai.gateways.gateway import Gateway, Incoming, Report
from flowai.gateways.graph import MetaSpec, is_signed
from flowai.gateways.registry import GATEWAYS
from sessions_app.pipeline.intake import Intake
from sessions_app.store.channels import Trouble

MAX_BODY_BYTES = 4 * 2**20  # Meta sends up to 3 MB
PATHS = {f"/webhooks/{name}": gateway for name, gateway in GATEWAYS.items() if issubclass(gateway.spec, MetaSpec)}

Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
Answer = tuple[int, bytes]

_HEADERS = [(b"content-type", b"text/plain; charset=utf-8"), (b"x-content-type-options", b"nosniff")]


async def webhook(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    gateway = PATHS[scope["path"]]
    try:
        if scope["method"] == "POST":
            status, text = await _take(gateway, dict(scope["headers"]), receive)
        elif scope["method"] == "GET":
            status, text = await _shake_hands(gateway, parse_qs(scope["query_string"].decode(errors="replace")))
        else:
            status, text = 405, b"Use GET or POST."
    except OUTAGES as error:
        report_outage("The webhook", error)
        status, text = 503, b"Not stored. Send it again."
    await send({"type": "http.response.start", "status": status, "headers": _HEADERS})
    await send({"type": "http.response.body", "body": text})


async def _shake_hands(gateway: Gateway, query: dict[str, list[str]]) -> Answer:
    mode, token, challenge = (query.get(f"hub.{name}", [""])[0] for name in ("mode", "verify_token", "challenge"))
    intake = Intake.current()
    await intake.catalog.catch_up()
    tokens = (line.spec.verify_token.encode() for line in intake.lines.of_type(gateway.type))
    if mode == "subscribe" and any(hmac.compare_digest(token.encode(), known) for known in tokens):
        return 200, challenge.encode()
    return 403, b"No channel has this verify token."


async def _take(gateway: Gateway, headers: dict[bytes, bytes], receive: Receive) -> Answer:
    if not (signature := headers.get(b"x-hub-signature-256")):
        return 401, b"X-Hub-Signature-256 is missing."
    if (body := await _read_body(receive)) is None:
        return 413, b"The body is larger than 4 MB."
    items, intake = _read_items(gateway, body), Intake.current()
    signed_with = cache(lambda secret: is_signed(body, signature, secret))
    while True:
        lines = intake.lines
        found = ((lines.find(gateway.type, item.account), item) for item in items)
        genuine = [(line, item) for line, item in found if line and signed_with(line.spec.app_secret)]
        # Storing nothing still tells whether these lines are the latest.
        if await intake.store(genuine):
            break
        await intake.catalog.catch_up()
    # Meta would retry for days what it has signed and FlowAI has no use for.
    if genuine or any(signed_with(line.spec.app_secret) for line in lines.of_type(gateway.type)):
        return 200, b""
    # A wrong app secret is the commonest mistake in setting up, and would otherwise show nowhere.
    named = filter(None, (lines.find(gateway.type, account) for account in {item.account for item in items}))
    await intake.note([Trouble(channel=line.id, code="badSignature", detail="") for line in named])
    return 403, b"No channel's app secret signs this body."


async def _read_body(receive: Receive) -> bytes | None:
    chunks, size = [], 0
    while True:
        message = await receive()
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size > MAX_BODY_BYTES:
            return None
        if not message.get("more_body"):
            return b"".join(chunks)


def _read_items(gateway: Gateway, body: bytes) -> list[Incoming | Report]:
    try:
        # Python refuses to read a number of several thousand digits, which would cost the whole batch.
        payload = json.loads(body.decode("utf-8-sig", "replace"), parse_int=str)
    except (ValueError, RecursionError):
        return []
    return list(gateway.read(payload))
