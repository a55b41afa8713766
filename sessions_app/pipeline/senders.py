"""What a message tells a session about who is writing."""

import asyncio
from contextlib import suppress

from flowai.base import redis
from flowai.engine.events import BaseEvent
from flowai.engine.messages import Inbound, Sender
from flowai.engine.session import Session
from flowai.gateways.gateway import Line, SendFailed
from flowai.gateways.graph import GraphClient
from flowai.gateways.whatsapp.phones import canonical_phone

_NAME_SECONDS = 2


class PhoneLost(BaseEvent):
    """Someone else now writes from the phone that names this session, so nothing more may be sent to it."""


def is_its_contact(session: Session, sender: Sender) -> bool:
    """A session's id is a phone number, and that can have gone to someone else."""
    user_id, phone = session.profile.user_id, session.whats_app.contact.phone_number
    if user_id and sender.user_id:
        return user_id == sender.user_id
    return (
        phone == sender.phone or not (phone and sender.phone) or canonical_phone(phone) == canonical_phone(sender.phone)
    )


def learn(session: Session, sender: Sender) -> bool:
    """Takes in a phone, a user id or a name that the session has not seen. Returns whether there was one."""
    card, profile = session.whats_app.contact, session.profile
    before = card.phone_number, profile.user_id, card.name
    card.phone_number, profile.user_id = sender.phone or card.phone_number, sender.user_id or profile.user_id
    if sender.name and not profile.name_is_set:
        card.name = sender.name
    return before != (card.phone_number, profile.user_id, card.name)


async def look_up_name(graph: GraphClient, line: Line, sender: Sender) -> str:
    """A name is not worth keeping the contact waiting for. The next session asks again."""
    with suppress(SendFailed, TimeoutError):
        async with asyncio.timeout(_NAME_SECONDS):
            return await line.gateway.name_of(graph, line, sender)
    return ""


def echo_key(line: Line, external_id: str) -> str:
    return f"sent:{line.id}:{external_id}"


async def is_our_own(line: Line, session_id: str, echo: Inbound) -> bool | None:
    """Whether FlowAI sent what is echoed. None while a send is in flight, since an echo can beat its answer."""
    asked = (
        redis.async_client().pipeline().exists(echo_key(line, echo.external_id)).hexists("leases:outbox", session_id)
    )
    is_known, is_sending = await asked.execute()
    return None if is_sending and not is_known else bool(is_known)
