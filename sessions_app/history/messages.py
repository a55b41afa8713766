"""Messages, their statuses and the runs' traces, each in one statement for a whole batch."""

from collections.abc import Iterator
from typing import Any

import msgspec
from django.db import connection
from django.db.models import QuerySet

from flowai.base.clock import as_ms
from flowai.base.ids import new_id
from flowai.engine.events import ContactUnreachable
from flowai.gateways.gateway import Receipt
from flowai.gateways.whatsapp.errors import PLACEHOLDER
from sessions_app import commands, resending
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import StatusChange
from sessions_app.models import Message

_ORDER: list[str] = Message.Status.values

_INSERT = """
WITH message AS (
    SELECT * FROM json_to_recordset(%(messages)s::json) AS (
        id uuid, "chatId" uuid, position bigint, direction text, type text, text text, content jsonb,
        "externalId" text, status text, "ticketId" uuid, "authorId" int, "createdAt" float8, "windowExpiresAt" float8)
), messages AS (
    INSERT INTO sessions_app_message (
        id, chat_id, position, direction, type, text, content, external_id, status, error_code, error, ticket_id,
        author_id, created_at)
    SELECT id, "chatId", position, direction, type, text, content, coalesce("externalId", ''), coalesce(status, ''),
           '', '', "ticketId", "authorId", to_timestamp("createdAt" / 1000)
    FROM message
), placeholders AS (
    DELETE FROM sessions_app_message WHERE id = ANY(ARRAY(
        SELECT (SELECT id FROM sessions_app_message
                WHERE external_id = message."externalId" AND external_id <> '' AND chat_id = message."chatId"
                  AND content->'details'->>'errorCode' = %(placeholder)s LIMIT 1)
        FROM message WHERE direction = 'in'))
), traces AS (
    INSERT INTO sessions_app_runtrace (position, chat_id, event_id, event, steps, opening, created_at)
    SELECT position, "chatId", "eventId", coalesce(event, ''), steps, coalesce(opening, ''), to_timestamp(at / 1000)
    FROM json_to_recordset(%(traces)s::json)
      AS (position bigint, "chatId" uuid, "eventId" text, event text, steps text, opening text, at float8)
)
UPDATE sessions_app_chat chat
SET last_message_at = greatest(last_message_at, to_timestamp(said_at / 1000)),
    window_expires_at = greatest(window_expires_at, to_timestamp(window_ends / 1000))
FROM (
    SELECT "chatId", max("createdAt") AS said_at, max("windowExpiresAt") AS window_ends FROM message GROUP BY 1
) latest
WHERE chat.id = latest."chatId"
"""

# A receipt counts only for a message of the channel that it came through, and a try that has been redone only
# if it arrived after all.
_ADVANCE = """
UPDATE sessions_app_message message
SET status = receipt.status,
    external_id = coalesce(nullif(message.external_id, ''), receipt."externalId", ''),
    error_code = coalesce(receipt."errorCode", ''), error = coalesce(receipt.error, '')
FROM json_to_recordset(%(receipts)s::json)
  AS receipt ("messageId" uuid, "channelId" bigint, "externalId" text, status text, "errorCode" text, error text)
WHERE message.id = receipt."messageId" AND message.direction = 'out'
  AND array_position(%(order)s::text[], message.status) < array_position(%(order)s::text[], receipt.status)
  AND NOT (receipt.status IN ('sent', 'failed') AND coalesce(message.failed_ids ? receipt."externalId", false))
  AND receipt."channelId" = (SELECT channel_id FROM sessions_app_chat WHERE id = message.chat_id)
RETURNING message.id::text, message.chat_id::text, message.ticket_id::text, message.created_at, receipt."channelId"
"""


def write_messages(entries: list[Entry], positions: Iterator[int]) -> list[StatusChange]:
    rows, traces = {}, []
    for entry in entries:
        for message in entry.messages:
            rows[message.id] = msgspec.to_builtins(message) | {"chatId": entry.chat_id, "position": next(positions)}
        if entry.trace:
            place = {"chatId": entry.chat_id, "position": next(positions), "at": entry.at}
            traces.append(msgspec.to_builtins(entry.trace) | place)

    # Most replies have been sent by the time they are written, and need no second write to say so.
    receipts = []
    for entry in entries:
        for receipt in entry.receipts:
            if entry.session_id and receipt.status == "sent" and (row := rows.get(receipt.message_id or "")):
                row.update(status="sent", externalId=receipt.external_id)
            else:
                receipts.append((entry.channel_id, receipt))

    if rows or traces:
        with connection.cursor() as cursor:
            cursor.execute(
                _INSERT, {"messages": _json(list(rows.values())), "traces": _json(traces), "placeholder": PLACEHOLDER}
            )
    changes = _advance([pair for pair in receipts if pair[1].message_id])
    return changes + _advance(_identified([pair for pair in receipts if not pair[1].message_id]))


def _identified(receipts: list[tuple[int, Receipt]]) -> list[tuple[int, Receipt]]:
    """For receipts that have only the channel's id for their message."""
    external_ids = {receipt.external_id for _, receipt in receipts} - {""}
    sent = Message.objects.filter(external_id__in=external_ids, direction="out").exclude(external_id="")
    ids = {(row[0], row[1]): str(row[2]) for row in sent.values_list("chat__channel_id", "external_id", "id")}
    return [
        (channel_id, msgspec.structs.replace(receipt, message_id=ids[channel_id, receipt.external_id]))
        for channel_id, receipt in receipts
        if (channel_id, receipt.external_id) in ids
    ]


def _advance(receipts: list[tuple[int, Receipt]]) -> list[StatusChange]:
    if not receipts:
        return []
    in_order = sorted(receipts, key=lambda pair: _ORDER.index(pair[1].status))
    furthest = {(channel_id, receipt.message_id): receipt for channel_id, receipt in in_order}
    rows = [msgspec.to_builtins(receipt) | {"channelId": key[0]} for key, receipt in furthest.items()]
    with connection.cursor() as cursor:
        cursor.execute(_ADVANCE, {"receipts": _json(rows), "order": _ORDER})
        advanced = cursor.fetchall()
    changes = []
    for message_id, chat_id, ticket_id, created_at, channel_id in advanced:
        receipt = furthest[channel_id, message_id]
        changes.append(StatusChange(message_id, chat_id, ticket_id, receipt.status))
        if receipt.covers_earlier:
            changes += _read_up_to(message_id, chat_id)
        if receipt.is_passing:
            resending.schedule(message_id, receipt.external_id)
        if receipt.unreachable:
            event = ContactUnreachable(
                id=new_id(),
                at=receipt.at,
                reason=receipt.unreachable,
                message_created_at=as_ms(created_at),
                ticket_id=ticket_id,
            )
            commands.submit(chat_id, event)
    return changes


def _read_up_to(message_id: str, chat_id: str) -> list[StatusChange]:
    position = Message.objects.filter(id=message_id).values("position")
    earlier = Message.objects.filter(chat_id=chat_id, position__lt=position, status="sent")
    changes = changes_to(earlier, "read")
    earlier.update(status="read")
    return changes


def changes_to(messages: QuerySet[Message], status: str | None = None) -> list[StatusChange]:
    return [
        StatusChange(str(id), str(chat_id), str(ticket_id) if ticket_id else None, status or its_status)
        for id, chat_id, ticket_id, its_status in messages.values_list("id", "chat_id", "ticket_id", "status")
    ]


def _json(rows: list[Any]) -> str:
    return msgspec.json.encode(rows).decode()
