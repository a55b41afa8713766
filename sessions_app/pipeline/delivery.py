"""The delivery worker: sends the head of an outbox, and decides what a failure means for it."""

import logging
from contextlib import suppress

import msgspec

from flowai.base.clock import now_ms
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.engine.limits import DAY_MS, MINUTE_MS
from flowai.engine.messages import Typing
from flowai.flows.catalog import Catalog
from flowai.gateways.gateway import Line, Receipt, Remedy, SendFailed
from flowai.gateways.graph import GraphClient
from flowai.gateways.registry import Lines
from sessions_app.history.entries import Entry
from sessions_app.models import Message
from sessions_app.pipeline.parcels import Parcel
from sessions_app.store.lanes import Claim, Exchanged, LaneWorker, Outcome
from sessions_app.store.scripts import script

FEW_TIMES = 4
RECEIPT_WAIT_MS = 5_000
OPERATOR_WAIT_MS = 15_000
_FIRST_BACKOFF_MS = 1_000

_decode = msgspec.json.Decoder(Parcel).decode
logger = logging.getLogger(__name__)


class Progress(Outcome, kw_only=True):
    parcel: str | None = None
    """Replaces the head of the outbox."""
    is_over: bool = False
    entry: str | None = None


class DeliveryWorker(LaneWorker[Claim]):
    lane, exchange = "outbox", script("outbox", returns=Exchanged[Claim])

    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self._graph = GraphClient()

    async def aclose(self) -> None:
        await self._graph.aclose()

    async def handle(self, claim: Claim) -> Progress:
        parcel = _decode(claim.item)
        outgoing = parcel.outgoing
        line = self.catalog.view(Lines).by_id[outgoing.channel_id]
        if isinstance(outgoing.content, Typing):
            return await self._show_typing(line, parcel, outgoing.content)
        try:
            is_whole = await self._send_next_part(line, parcel)
        except SendFailed as failure:
            return _after_failure(claim, parcel, failure)
        except OUTAGES:
            raise
        except Exception as error:
            logger.exception("A send to %s crashed", claim.id)
            return _after_failure(claim, parcel, SendFailed(Remedy.GIVE_UP, "internal", type(error).__name__))
        if is_whole:
            return Progress(is_over=True, entry=_report(claim, parcel, "sent"))
        return Progress(parcel=_encode(parcel))

    async def _send_next_part(self, line: Line, parcel: Parcel) -> bool:
        """One part at a time, so that a crash repeats no more than the one in flight. Returns whether all have gone."""
        parts = line.gateway.parts(parcel.outgoing)
        # Every part's receipt bears the message's id, so only the first part's can be told apart.
        has_gone_out = parcel.is_in_doubt and not parcel.parts_sent and await _has_receipt(parcel.outgoing.id)
        if parts and not has_gone_out:
            external_id = await line.gateway.send(self._graph, line, parcel.outgoing, parts[parcel.parts_sent])
            parcel.external_id = parcel.external_id or external_id
        parcel.parts_sent, parcel.failures, parcel.is_in_doubt = parcel.parts_sent + 1, 0, False
        return parcel.parts_sent >= len(parts)

    async def _show_typing(self, line: Line, parcel: Parcel, typing: Typing) -> Progress:
        """The pause is the outbox's own, so it holds no worker. An indicator that fails is not worth a retry."""
        if parcel.parts_sent:
            return Progress(is_over=True)
        with suppress(SendFailed):
            await self._send_next_part(line, parcel)
        parcel.parts_sent = 1
        return Progress(parcel=_encode(parcel), retry_ms=typing.duration_ms)


async def _has_receipt(message_id: str) -> bool:
    answered = Message.objects.filter(id=message_id).exclude(status__in=["pending", "unknown"])
    try:
        return await in_thread(answered.exists)
    except OUTAGES:
        # Without PostgreSQL there is no telling, and a message said twice is better than one never said.
        return False


def _after_failure(claim: Claim, parcel: Parcel, failure: SendFailed) -> Progress:
    parcel.failures += 1
    has_tries_left = parcel.failures < FEW_TIMES
    backoff_ms = min(_FIRST_BACKOFF_MS * 2 ** min(parcel.failures - 1, 10), MINUTE_MS)
    match failure.remedy:
        case Remedy.WAIT_FOR_RECEIPT:
            parcel.is_in_doubt = True
            entry = _report(claim, parcel, "unknown", failure)
            if has_tries_left:
                return Progress(parcel=_encode(parcel), retry_ms=RECEIPT_WAIT_MS, entry=entry)
            return Progress(is_over=True, entry=entry)
        case Remedy.WAIT_FOR_OPERATOR:
            return Progress(retry_ms=OPERATOR_WAIT_MS)
        case Remedy.RETRY if now_ms() - parcel.outgoing.created_at < DAY_MS:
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
