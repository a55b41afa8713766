"""Finds what PostgreSQL holds about a contact."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Model, Q, QuerySet

from flowai.engine.messages import Sender
from flowai.flows.models import FlowTest
from flowai.gateways.registry import GATEWAYS
from sessions_app.models import Chat, Contact, UnwrittenEntry


def rows_of(contact: Contact) -> dict[type[Model], list[QuerySet[Any]]]:
    """Follows every foreign key, so a new model needs no line here. Each way to a model gives one set of its rows."""
    found = defaultdict(list)
    for rows in _with_dependents(Contact.objects.filter(id=contact.id), ()):
        found[rows.model].append(rows)
    return found | {rows.model: [rows] for rows in (unwritten_entries(contact), saved_tests(contact))}


def _with_dependents(rows: QuerySet[Any], path: tuple[type[Model], ...]) -> Iterator[QuerySet[Any]]:
    yield rows
    path = (*path, rows.model)
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if relation.auto_created and (relation.one_to_many or relation.one_to_one):
            model = relation.related_model
            if model not in path:
                yield from _with_dependents(model._base_manager.filter(**{f"{relation.field.name}__in": rows}), path)


def addresses_of(chat: Chat) -> list[str]:
    """What the ids of this chat's sessions may end in."""
    return GATEWAYS[chat.channel.type].addresses(Sender(phone=chat.contact.phone, user_id=chat.user_id))


def saved_tests(contact: Contact) -> QuerySet[FlowTest]:
    """Those that a builder made from the contact's conversations."""
    return FlowTest.objects.filter(router_id=contact.router_id, spec__contact__id=str(contact.id))


def unwritten_entries(contact: Contact) -> QuerySet[UnwrittenEntry]:
    is_theirs = Q(entry__contains=str(contact.id))
    for chat in contact.chats.all():
        is_theirs |= Q(entry__contains=str(chat.id)) | Q(entry__contains=f'{chat.session_id}"')
    return UnwrittenEntry.objects.filter(is_theirs)
