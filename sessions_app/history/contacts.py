"""Finds or makes the Contact and the Chat of many senders in one statement: each new session waits for it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import psycopg
from django.db import IntegrityError, connection, transaction

from flowai.base.batching import Batcher
from flowai.base.database import by_key_only
from flowai.base.ids import new_id
from flowai.base.text import storable
from flowai.engine.messages import Sender
from flowai.engine.starting import Acquaintance
from flowai.gateways.gateway import Line
from sessions_app.history.entries import Introduction
from sessions_app.models import Chat, Contact, ContactAlias

_TIMEOUT_SECONDS = 10

# A contact who is known and unchanged is only read, which spares the statement a wait for the disk.
# A phone that comes with another user id than its last owner had has been recycled: it moves, and nothing else does.
# Each LIMIT keeps its lookup out of a join, where the planner would match the router alone and filter the rest.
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
        SELECT alias.contact_id FROM unnest(given.aliases) WITH ORDINALITY AS name(value, rank), LATERAL (
            SELECT contact_id FROM sessions_app_contactalias
            WHERE value = name.value AND router_id = given."routerId" LIMIT 1) alias
        WHERE rank = 1 OR NOT EXISTS (
            SELECT FROM sessions_app_contactalias WHERE contact_id = alias.contact_id AND left(value, 9) = 'whatsapp:')
        ORDER BY rank LIMIT 1)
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
    WHERE (SELECT id FROM sessions_app_contactalias WHERE value = alias AND router_id = "routerId" LIMIT 1) IS NULL
), recycled AS (
    SELECT alias.id, alias.contact_id AS last_owner_id, sender.contact_id
    FROM sender, LATERAL (
        SELECT id, contact_id FROM sessions_app_contactalias
        WHERE value = aliases[2] AND router_id = "routerId" LIMIT 1) alias
    WHERE alias.contact_id <> sender.contact_id
), moved_aliases AS (
    UPDATE sessions_app_contactalias alias SET contact_id = recycled.contact_id
    FROM recycled WHERE alias.id = recycled.id
), left_chats AS (
    UPDATE sessions_app_chat chat SET session_id = regexp_replace(session_id, '(?<=^wa-[0-9]+-)[0-9]+$', user_id)
    FROM recycled WHERE chat.contact_id = last_owner_id AND user_id <> '' RETURNING last_owner_id
), left_contacts AS (
    UPDATE sessions_app_contact contact SET phone = '' FROM left_chats WHERE contact.id = last_owner_id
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


def introduce(line: Line, session_id: str, sender: Sender) -> Introduction:
    return Introduction(
        router_id=line.router_id,
        channel_id=line.id,
        session_id=session_id,
        aliases=line.gateway.aliases(line, sender),
        sender=msgspec.structs.replace(sender, name=storable(sender.name)),
        contact_id=new_id(),
        chat_id=new_id(),
    )


def chat_of(line: Line, sender: Sender) -> Chat:
    """For a sender whom a person has named. What the channel has told of a known contact stays as it is."""
    aliases = line.gateway.aliases(line, sender)
    contacts = Contact.objects.filter(aliases__router_id=line.router_id, aliases__value__in=aliases)
    chats = Chat.objects.filter(channel_id=line.id, contact__in=contacts).select_related("contact", "channel")
    if not chats.exists():
        if known := contacts.first():
            sender = Sender(phone=known.phone or sender.phone, user_id=sender.user_id)
        # Whoever has just made the same chat wins.
        with suppress(IntegrityError), transaction.atomic():
            meet_again(introduce(line, line.session_id(line.gateway.addresses(sender)[0]), sender))
    return chats.get()


@transaction.atomic
def renumber(line: Line, former: Sender, sender: Sender) -> None:
    """The contact gives up the old number and id, which may go to someone else, and takes the new ones."""
    aliases = ContactAlias.objects.filter(router_id=line.router_id)
    by_value = dict(
        aliases.filter(value__in=(old := line.gateway.aliases(line, former))).values_list("value", "contact")
    )
    if not (contact_id := next((by_value[value] for value in old if value in by_value), None)):
        return
    aliases.filter(contact_id=contact_id).delete()
    for value in line.gateway.aliases(line, sender):
        ContactAlias.objects.update_or_create(
            router_id=line.router_id, value=value, defaults={"contact_id": contact_id}
        )
    Contact.objects.filter(id=contact_id).update(phone=sender.phone)
    Chat.objects.filter(contact_id=contact_id).update(user_id=sender.user_id)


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
    await opened.execute(f"SET plan_cache_mode = force_generic_plan; {by_key_only('SESSION')}")
    return opened
