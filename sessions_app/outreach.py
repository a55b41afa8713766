"""Writing to a contact first, or late: reply windows, templates and typed phone numbers."""

import re
from datetime import datetime, timedelta
from uuid import uuid5

from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.base.ids import new_id
from flowai.base.language import localized
from flowai.engine.errors import FlowError
from flowai.engine.limits import META_WINDOW_MS
from flowai.engine.messages import Sender, Template
from flowai.engine.session import JumpTarget, Value, check_size
from flowai.engine.values.rules import canonical
from flowai.gateways.gateway import Line
from flowai.gateways.models import Channel, MessageTemplate
from flowai.gateways.registry import line_of
from flowai.gateways.whatsapp import templates
from flowai.gateways.whatsapp.phones import canonical_phone
from sessions_app import commands
from sessions_app.descriptions import is_web_url
from sessions_app.history.contacts import chat_of
from sessions_app.models import Chat, Contact

OPT_OUT_KEY = "marketingOptOut"
"""In a contact's context, so that WhatsApp, a flow and an attendant can each set it."""

_NEVER_WROTE = datetime.fromisoformat("1970-01-01T00:00Z")


def reply_deadline(chat: Chat) -> datetime | None:
    """Until when a person may write freely on this chat. None means for ever."""
    line = line_of(chat.channel)
    if (window_ms := line.gateway.reply_window_ms(line)) is None:
        return None
    if not chat.window_expires_at:
        return _NEVER_WROTE
    return chat.window_expires_at + timedelta(milliseconds=window_ms - META_WINDOW_MS)


def has_opted_out(contact: Contact) -> bool:
    return str(contact.context.get(OPT_OUT_KEY) or "").strip().lower() not in ("", "false", "no", "não", "nao", "0")


def is_unwanted(line: Line, to: Sender, template: Template) -> bool:
    """Asked as a template is about to leave, so that it holds for flows too, and for what waited in a queue."""
    known = MessageTemplate.objects.filter(channel_id=line.id, name=template.name)
    contacts = Contact.objects.filter(
        aliases__router_id=line.router_id, aliases__value__in=line.gateway.aliases(line, to)
    )
    return any(each.is_marketing for each in known) and any(map(has_opted_out, contacts))


def template_for(chat: Chat, name: str, language: str | None, parameters: templates.Parameters) -> Template:
    """The content to send, or `Refused`. `language` may be left out for a template that has one, or the router's."""
    template = _find_template(chat.channel, name, language)
    if template.is_marketing and has_opted_out(chat.contact):
        raise Refused("optedOut", _("The contact has opted out of marketing messages."))
    given, needed = templates.by_name(parameters), template.outline["parameters"]
    if missing := [slot for slot in needed if not given.get(slot, "").strip()]:
        raise Refused("templateParameters", _("The template needs a value for: %s.") % ", ".join(missing))
    if extra := [slot for slot in given if slot not in needed]:
        raise Refused("templateParameters", _("The template has no parameter named: %s.") % ", ".join(extra))
    if links := [slot for slot in needed if templates.is_link(slot) and not is_web_url(given[slot])]:
        raise Refused("templateParameters", _("The parameter %s must be the URL of a file.") % links[0])
    return Template(name=template.name, language=template.language, parameters=given)


def _find_template(channel: Channel, name: str, language: str | None) -> MessageTemplate:
    approved = {template.language.lower(): template for template in channel.templates.filter(name=name)}
    if not language and len(approved) == 1:
        return approved.popitem()[1]
    if template := approved.get((language or channel.router.locale).replace("-", "_").lower()):
        return template
    raise Refused("unknownTemplate", _('This channel has no approved template "%s" in that language.') % name)


def chat_for_phone(channel: Channel, typed: str, name: str = "") -> Chat:
    """The chat with whoever has this number, in any of its spellings. A new contact is given `name`."""
    if channel.type != Channel.Type.WHATSAPP or not channel.is_active:
        raise Refused("cannotStart", _("Only an active WhatsApp channel can start a conversation."))
    digits = re.sub(r"[^0-9]", "", typed[:50])
    # As WhatsApp itself writes it, a number has its country's code, no plus, and perhaps an older spelling.
    readings = (typed[:50], f"+{canonical_phone(digits)}", f"+{digits}")
    if not (
        phone := next(filter(None, (canonical("phone", text, channel.router.locale, None) for text in readings)), "")
    ):
        raise Refused("badPhone", _("This is not a valid phone number. Include the country and area codes."))
    return chat_of(line_of(channel), Sender(phone=phone.removeprefix("+"), name=name))


def start_in_flow(
    chat: Chat, template: Template, target: JumpTarget, variables: dict[str, Value], wait_ms: int, client_id: str | None
) -> str:
    """Sends the template, and parks the contact at `target` for their answer. Returns the message's id."""
    if chat.open_ticket:
        raise Refused("ticketOpen", _("This contact has an open ticket. Send the template on it."))
    try:
        check_size(variables)
    except FlowError as error:
        raise Refused(error.kind, localized(error.cause)) from None
    id = str(uuid5(chat.id, client_id)) if client_id else new_id()
    commands.say(chat, template, commands.Start, id=id, target=target, variables=variables, wait_ms=wait_ms)
    return id
