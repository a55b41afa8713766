"""What Redis knows of a channel: when it was last heard from, its last error, and whether it is paused."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from flowai.base import redis
from flowai.base.clock import as_datetime, now_ms
from flowai.engine.messages import Record
from flowai.gateways.gateway import Line, Remedy, SendFailed
from sessions_app.history.entries import ChannelAlert, Entry


class Trouble(Record, kw_only=True):
    channel: int
    code: str
    detail: str
    alert: str | None = None
    """A journal entry, written at most once an hour for each code."""
    paused_in: str | None = None
    """Pauses the channel while the configuration has this generation: any change may be the one that mends it."""

    @classmethod
    def of(cls, line: Line, failure: SendFailed, paused_in: str | None = None) -> "Trouble":
        trouble = cls(channel=line.id, code=failure.code, detail=failure.detail, paused_in=paused_in)
        if failure.remedy in (Remedy.WAIT_FOR_OPERATOR, Remedy.GIVE_UP_AND_ALERT):
            kind = "channelPaused" if paused_in else "channelError"
            alert = ChannelAlert(kind=kind, code=failure.code, detail=failure.detail)
            trouble.alert = Entry(at=now_ms(), channel_id=line.id, alerts=[alert]).encode()
        return trouble


@dataclass(frozen=True)
class Health:
    webhook_at: datetime | None
    error_at: datetime | None
    error_code: str
    error: str
    paused_at: datetime | None
    pause_code: str


def health_of(channel_id: int) -> Health:
    fields = ("webhookAt", "errorAt", "pausedAt", "errorCode", "error", "pauseCode")
    stored = redis.client().hmget(f"channel:{channel_id}", fields)
    webhook_at, error_at, paused_at = (as_datetime(int(ms)) if ms else None for ms in stored[:3])
    error_code, error, pause_code = ((text or b"").decode() for text in stored[3:])
    return Health(webhook_at, error_at, error_code, error, paused_at, pause_code)


def paused_ids() -> list[int]:
    return [int(id) for id in redis.client().smembers("channels:paused")]


def backlog_of(line: Line) -> int:
    """How many messages wait to be sent."""
    waiting, total = redis.client().zscan_iter("ready:outbox", match=line.session_id("*"), count=1000), 0
    while ids := [id for id, _ in islice(waiting, 1000)]:
        lengths = redis.client().pipeline(transaction=False)
        for id in ids:
            lengths.llen(b"outbox:" + id)
        total += sum(lengths.execute())
    return total
