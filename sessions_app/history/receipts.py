"""Whether the channel has said anything of a message, for a send that got no answer."""

from contextlib import suppress

import msgspec

from flowai.base import redis
from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES
from flowai.gateways.gateway import Outgoing
from sessions_app.history.entries import Entry
from sessions_app.history.writer import JOURNAL
from sessions_app.models import Message

_OUR_OWN = ("pending", "unknown")
_ENTRIES_AT_ONCE = 1_000


async def has_receipt(outgoing: Outgoing) -> bool:
    # The journal first: a receipt leaves it only after it has reached PostgreSQL.
    if await _is_in_journal(outgoing):
        return True
    # Without PostgreSQL there is no telling, and a message said twice is better than one never said.
    with suppress(*OUTAGES):
        return await in_thread(Message.objects.filter(id=outgoing.id).exclude(status__in=_OUR_OWN).exists)
    return False


async def _is_in_journal(outgoing: Outgoing) -> bool:
    start, wanted = str(outgoing.created_at), outgoing.id.encode()
    while stored := await redis.async_client().xrange(JOURNAL, start, count=_ENTRIES_AT_ONCE):
        entries = (msgspec.json.decode(e, type=Entry) for _, fields in stored if wanted in (e := fields[b"entry"]))
        if any(r.message_id == outgoing.id and r.status not in _OUR_OWN for entry in entries for r in entry.receipts):
            return True
        if len(stored) < _ENTRIES_AT_ONCE:
            break
        start = f"({stored[-1][0].decode()}"
    return False
