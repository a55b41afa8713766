"""The flow's own tokens, for distribution rules, a queue's messages and canned replies."""

from collections.abc import Sequence

from flowai.base.clock import as_ms, now_ms
from flowai.engine.bot import Bot
from flowai.engine.errors import FlowError
from flowai.engine.session import Profile, Session
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.templates import render
from flowai.engine.tokens import Tokens
from helpdesk.changes import ticket_tokens
from helpdesk.models import Ticket
from sessions_app.console.bots import current_bot
from sessions_app.models import Chat
from sessions_app.store.sessions import get_sessions


def tokens_of_chats(chats: Sequence[Chat]) -> list[Tokens]:
    """Each chat must come with its contact and its channel."""
    bots = {id: current_bot(id) for id in {chat.channel.router_id for chat in chats}}
    found = []
    for chat, session in zip(chats, get_sessions([chat.session_id for chat in chats]), strict=True):
        bot = bots[chat.channel.router_id]
        tokens = Tokens(bot, session or _stand_in(bot, chat), now_ms())
        tokens.input = tokens.session.last_input
        tokens.of_event["channel"] = {"type": chat.channel.type, "id": chat.channel.account}
        found.append(tokens)
    return found


def tokens_of_tickets(tickets: Sequence[Ticket]) -> list[Tokens]:
    found = tokens_of_chats([ticket.chat for ticket in tickets])
    for ticket, tokens in zip(tickets, found, strict=True):
        tokens.of_event["ticket"] = ticket_tokens(ticket)
    return found


def fill_in(template: str, tokens: Tokens) -> str:
    try:
        return tokens.bot.redact(render(template, tokens))
    except FlowError:
        # A variable too large to send must not hold up the other tickets.
        return render(template, lambda name: None)


def _stand_in(bot: Bot, chat: Chat) -> Session:
    """For a ticket that has outlived its session."""
    contact = chat.contact
    who = Acquaintance(
        contact_id=str(contact.id),
        chat_id=str(chat.id),
        name=contact.name,
        phone=contact.phone,
        profile=Profile(email=contact.email, context=contact.context),
        window_expires_at=as_ms(chat.window_expires_at) if chat.window_expires_at else 0,
    )
    return new_session(bot, chat.session_id, chat.channel.type, chat.channel_id, who, now_ms())
