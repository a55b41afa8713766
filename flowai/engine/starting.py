"""A session's first moment."""

from flowai.engine.bot import Bot
from flowai.engine.limits import DEFAULT_SESSION_TTL_MS
from flowai.engine.messages import Record
from flowai.engine.session import ContactCard, Helpdesk, Profile, Session, WhatsApp


class Acquaintance(Record, kw_only=True):
    """What is known of a contact before their session exists."""

    contact_id: str
    chat_id: str
    name: str = ""
    phone: str = ""
    profile: Profile
    window_expires_at: int = 0
    open_ticket: Helpdesk | None = None


def new_session(bot: Bot, session_id: str, source: str, channel_id: int, who: Acquaintance, now: int) -> Session:
    """Its first message enters the onboarding block, unless a ticket is still open: the bot must not talk over it."""
    timeout_ms = bot.router.session_expiry_ms or DEFAULT_SESSION_TTL_MS
    return Session(
        mode="human" if who.open_ticket else "flow",
        helpdesk=who.open_ticket,
        router_id=bot.router.id,
        flow_id=bot.router.initial_flow_id,
        contact_id=who.contact_id,
        chat_id=who.chat_id,
        channel_id=channel_id,
        source=source,
        contact_identity=session_id,
        started_at=now,
        last_interaction_at=now,
        meta_window_expires_at=who.window_expires_at,
        expiry_timeout=timeout_ms,
        expires_at=now + timeout_ms,
        variables={},
        whats_app=WhatsApp(contact=ContactCard(name=who.name, phone_number=who.phone)),
        profile=who.profile,
    )
