"""Finds or makes the Contact and the Chat of many senders in one statement: each new session waits for it."""

import asyncio
from collections.abc import Sequence

import msgspec
import psycopg
from django.db import connection

from flowai.base.batching import Batcher
from flowai.engine.starting import Acquaintance
from sessions_app.history.entries import Introduction

_TIMEOUT_SECONDS = 10

# A contact who is known and unchanged is only read, which spares the statement a wait for the disk.
_MEET = """
WITH sender AS (
    SELECT given.*, known.id IS NOT NULL AS is_known,
           coalesce(known.id, given."contactId") AS contact_id,
           CASE WHEN known.name_is_set THEN known.name ELSE coalesce(given.sender->>'name', known.name, '') END AS name,
           coalesce(given.sender->>'phone', known.phone, '') AS phone,
           coalesce(given.sender->>'userId', chat.user_id, '') AS user_id,
           known.name_is_set, known.email, known.context,
           chat.id AS chat_id, chat.open_ticket, chat.window_expires_at
    FROM ROWS FROM (
        json_to_recordset(%s::json) AS (
            "routerId" text, "channelId" bigint, "sessionId" text, aliases text[], sender json,
            "contactId" uuid, "chatId" uuid)
    ) WITH ORDINALITY AS given
    LEFT JOIN sessions_app_contact known ON known.id = (
        SELECT contact_id FROM sessions_app_contactalias
        WHERE router_id = given."routerId" AND value = ANY(given.aliases)
        ORDER BY array_position(given.aliases, value) LIMIT 1)
    LEFT JOIN sessions_app_chat chat ON chat.contact_id = known.id AND chat.channel_id = given."channelId"
), new_contacts AS (
    INSERT INTO sessions_app_contact (id, router_id, name, name_is_set, phone, email, context, created_at)
    SELECT contact_id, "routerId", name, false, phone, '', '{}', now() FROM sender WHERE NOT is_known
), changed_contacts AS (
    UPDATE sessions_app_contact contact
    SET name = CASE WHEN contact.name_is_set THEN contact.name ELSE sender.name END, phone = sender.phone
    FROM sender
    WHERE is_known AND contact.id = sender.contact_id AND (contact.name, contact.phone) <> (sender.name, sender.phone)
), new_aliases AS (
    INSERT INTO sessions_app_contactalias (router_id, contact_id, value)
    SELECT "routerId", contact_id, alias FROM sender, unnest(aliases) alias
    WHERE NOT is_known
       OR NOT EXISTS (SELECT FROM sessions_app_contactalias WHERE router_id = "routerId" AND value = alias)
), new_chats AS (
    INSERT INTO sessions_app_chat (id, contact_id, channel_id, session_id, user_id)
    SELECT "chatId", contact_id, "channelId", "sessionId", user_id FROM sender WHERE chat_id IS NULL
), changed_chats AS (
    UPDATE sessions_app_chat chat SET session_id = "sessionId", user_id = sender.user_id
    FROM sender
    WHERE chat.id = sender.chat_id AND (chat.session_id, chat.user_id) <> ("sessionId", sender.user_id)
)
SELECT json_agg(json_build_object(
    'contactId', contact_id, 'chatId', coalesce(chat_id, "chatId"), 'name', name, 'phone', phone,
    'profile', json_build_object(
        'userId', user_id, 'email', coalesce(email, ''), 'nameIsSet', coalesce(name_is_set, false),
        'context', coalesce(context, '{}')),
    'windowExpiresAt', coalesce(extract(epoch FROM window_expires_at) * 1000, 0)::bigint,
    'openTicket', open_ticket) ORDER BY ordinality)::text
FROM sender
"""

_decode = msgspec.json.Decoder(list[Acquaintance]).decode


def meet_again(introduction: Introduction) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_MEET, [msgspec.json.encode([introduction]).decode()])


class Reception:
    """Keeps its own connection, with the statement prepared: the ORM would cost more than the whole turn."""

    def __init__(self) -> None:
        self._connection: psycopg.AsyncConnection | None = None
        self.meet = Batcher(self._meet_all).submit

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.close()

    async def _meet_all(self, introductions: list[Introduction]) -> Sequence[Acquaintance | Exception]:
        try:
            return await self._execute(introductions)
        except (psycopg.IntegrityError, psycopg.DataError):
            # One person twice in the batch, or met by another worker just now. Alone, each finds what is there.
            return [await self._meet_alone(introduction) for introduction in introductions]

    async def _meet_alone(self, introduction: Introduction) -> Acquaintance | Exception:
        try:
            return (await self._execute([introduction]))[0]
        except psycopg.Error as error:
            return error

    async def _execute(self, introductions: list[Introduction]) -> list[Acquaintance]:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            if not self._connection or self._connection.closed:
                self._connection = await _connect()
            cursor = await self._connection.execute(_MEET, [msgspec.json.encode(introductions).decode()], prepare=True)
            return _decode((await cursor.fetchall())[0][0])


async def _connect() -> psycopg.AsyncConnection:
    parameters = connection.get_connection_params()
    for django_only in ("cursor_factory", "context", "prepare_threshold"):
        parameters.pop(django_only, None)
    opened = await psycopg.AsyncConnection.connect(**parameters, autocommit=True)
    # The plan is made once, perhaps while the tables are tiny, and must still be right when they are not.
    await opened.execute(
        "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_hashjoin = off;"
        " SET enable_mergejoin = off; SET jit = off"
    )
    return opened
