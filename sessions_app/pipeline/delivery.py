"""The delivery worker: sends the head of an outbox, and decides what a failure means for it."""

import logging
from contextlib import suppress
from functools import partial

import msgspec

from flowai.base.clock import now_ms
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.engine.limits import DAY_MS, MINUTE_MS
from flowai.engine.messages import Media, Record, Template, Typing
from flowai.flows.catalog import Catalog
from flowai.gateways.gateway import Attachment, Line, Outgoing, Receipt, Remedy, SendFailed
from flowai.gateways.graph import GraphClient
from flowai.gateways.registry import Lines
from sessions_app.history.entries import Entry
from sessions_app.history.receipts import has_receipt
from sessions_app.media import files
from sessions_app.models import StoredFile
from sessions_app.outreach import is_unwanted
from sessions_app.pipeline.parcels import Parcel
from sessions_app.pipeline.senders import echo_key
from sessions_app.store.channels import Trouble
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script

FEW_TIMES = 4
RECEIPT_WAIT_MS = 10_000
_RECEIPT_CHECK_MS = 2_000
FIRST_BACKOFF_MS = 1_000

_decode = msgspec.json.Decoder(Parcel).decode
logger = logging.getLogger(__name__)


class OutboxClaim(Claim, kw_only=True):
    is_probe: bool = False
    """The channel is paused, and this send is to find out whether it still should be."""


class AwaitedFile(Record, kw_only=True):
    channel: int
    message_id: str


class Progress(Outcome, kw_only=True):
    parcel: str | None = None
    """Replaces the head of the outbox."""
    is_over: bool = False
    entry: str | None = None
    echo: str | None = None
    """The key by which the echo of this send will be known."""
    awaits: AwaitedFile | None = None
    trouble: Trouble | None = None
    resumes: int | None = None
    """The id of a paused channel that works again."""


class DeliveryWorker(LaneWorker[OutboxClaim]):
    lane, exchange = "outbox", script("outbox", returns=Exchanged[OutboxClaim])

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._graph = GraphClient()

    async def aclose(self) -> None:
        await self._graph.aclose()

    async def handle(self, claim: OutboxClaim) -> Progress:
        parcel, generation = _decode(claim.item), self.catalog.generation
        line = self.catalog.view(Lines).by_id[parcel.outgoing.channel_id]
        try:
            progress = await self._advance(claim, line, parcel)
        except SendFailed as failure:
            progress = _after_failure(claim, parcel, failure)
            progress.trouble = Trouble.of(
                line, failure, generation if failure.remedy is Remedy.WAIT_FOR_OPERATOR else None
            )
        except OUTAGES:
            raise
        except Exception as error:
            logger.exception("A send to %s crashed", claim.id)
            progress = _after_failure(claim, parcel, SendFailed(Remedy.GIVE_UP, "internal", type(error).__name__))
        if claim.is_probe and (progress.is_over or not progress.trouble):
            progress.resumes = line.id
        return progress

    async def _advance(self, claim: Claim, line: Line, parcel: Parcel) -> Progress:
        outgoing, content = parcel.outgoing, parcel.outgoing.content
        if isinstance(content, Typing):
            return await self._show_typing(line, parcel, content)
        if isinstance(content, Template) and await in_thread(is_unwanted, line, outgoing.to, content):
            return _after_failure(claim, parcel, SendFailed(Remedy.GIVE_UP, "optedOut", ""))
        if isinstance(content, Media) and not (content.url or outgoing.file):
            outgoing.file = await self._attach(line, outgoing)
        if now_ms() < parcel.in_doubt_until and not await _has_gone_out(parcel):
            return Progress(retry_ms=_RECEIPT_CHECK_MS)
        if await self._send_next_part(line, parcel):
            progress = Progress(is_over=True, entry=_report(claim, parcel, "sent"))
        else:
            progress = Progress(parcel=_encode(parcel))
        if line.gateway.echoes_sends:
            progress.echo = echo_key(line, parcel.external_id)
        if line.gateway.reorders_media and isinstance(content, Media) and parcel.parts_sent == 1:
            progress.awaits = AwaitedFile(channel=line.id, message_id=outgoing.id)
        return progress

    async def _attach(self, line: Line, outgoing: Outgoing) -> str:
        if not (file := await in_thread(StoredFile.objects.filter(id=outgoing.id).first)):
            raise SendFailed(Remedy.GIVE_UP, "noFile", "")
        attachment = Attachment(file.name, file.mime_type, partial(files.read, file), files.signed_path(file.id))
        try:
            return await line.gateway.attach(self._graph, line, attachment)
        except FileNotFoundError:
            raise SendFailed(Remedy.GIVE_UP, "noFile", "") from None
        except SendFailed as failure:
            # An upload says nothing to the contact, so there is no doubt to wait out.
            if failure.remedy is Remedy.WAIT_FOR_RECEIPT:
                raise SendFailed(Remedy.RETRY_A_FEW_TIMES, "connection", failure.detail) from None
            raise

    async def _send_next_part(self, line: Line, parcel: Parcel) -> bool:
        """One part at a time, so that a crash repeats no more than the one in flight. Returns whether all have gone."""
        parts = line.gateway.parts(parcel.outgoing)
        if parts and not (parcel.in_doubt_until and await _has_gone_out(parcel)):
            parcel.external_id = await line.gateway.send(self._graph, line, parcel.outgoing, parts[parcel.parts_sent])
        parcel.parts_sent, parcel.failures, parcel.in_doubt_until = parcel.parts_sent + 1, 0, 0
        return parcel.parts_sent >= len(parts)

    async def _show_typing(self, line: Line, parcel: Parcel, typing: Typing) -> Progress:
        """The pause is the outbox's own, so it holds no worker. An indicator that fails is not worth a retry."""
        if parcel.parts_sent:
            return Progress(is_over=True)
        with suppress(SendFailed):
            await self._send_next_part(line, parcel)
        parcel.parts_sent = 1
        return Progress(parcel=_encode(parcel), retry_ms=typing.duration_ms)


async def _has_gone_out(parcel: Parcel) -> bool:
    # Every part's receipt bears the message's id, so only the first part's can be told apart.
    return not parcel.parts_sent and await has_receipt(parcel.outgoing)


def _after_failure(claim: Claim, parcel: Parcel, failure: SendFailed) -> Progress:
    parcel.failures += 1
    has_tries_left = parcel.failures < FEW_TIMES
    growth, longest_ms = (4, 5 * MINUTE_MS) if failure.remedy is Remedy.RETRY_SLOWLY else (2, MINUTE_MS)
    backoff_ms = min(FIRST_BACKOFF_MS * growth ** min(parcel.failures - 1, 10), longest_ms)
    match failure.remedy:
        case Remedy.WAIT_FOR_RECEIPT:
            parcel.in_doubt_until = now_ms() + RECEIPT_WAIT_MS
            entry = _report(claim, parcel, "unknown", failure)
            if has_tries_left:
                return Progress(parcel=_encode(parcel), retry_ms=_RECEIPT_CHECK_MS, entry=entry)
            return Progress(is_over=True, entry=entry)
        case Remedy.WAIT_FOR_OPERATOR:
            return Progress()
        case Remedy.RETRY | Remedy.RETRY_SLOWLY if now_ms() - parcel.outgoing.created_at < DAY_MS:
            return Progress(parcel=_encode(parcel), retry_ms=backoff_ms)
        case Remedy.RETRY_A_FEW_TIMES if has_tries_left:
            return Progress(parcel=_encode(parcel), retry_ms=backoff_ms)
    return Progress(is_over=True, entry=_report(claim, parcel, "failed", failure))


def _report(claim: Claim, parcel: Parcel, status: str, failure: SendFailed | None = None) -> str:
    receipt = Receipt(message_id=parcel.outgoing.id, external_id=parcel.external_id, status=status, at=now_ms())
    if failure:
        receipt.error_code, receipt.error, receipt.unreachable = failure.code, failure.detail, failure.unreachable
    return Entry(at=receipt.at, channel_id=parcel.outgoing.channel_id, session_id=claim.id, receipts=[receipt]).encode()


def _encode(parcel: Parcel) -> str:
    return msgspec.json.encode(parcel).decode()
