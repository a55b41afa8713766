"""Changes that people make to a contact."""

from uuid import UUID

from django.db import transaction

from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.engine.effects import UpdateContact
from flowai.engine.errors import FlowError
from flowai.engine.events import ContactEdited
from flowai.engine.session import Value, check_size
from sessions_app import commands
from sessions_app.models import Contact


@transaction.atomic
def edit_contact(
    contact_id: UUID | str, name: str | None = None, email: str | None = None, context: dict[str, Value] | None = None
) -> Contact:
    """`context` is merged. The contact's live sessions see the change too."""
    change = UpdateContact(name=name, email=email, context=context or {})
    contact = apply_change(contact_id, change)
    try:
        check_size(contact.context)
    except FlowError as error:
        raise Refused(error.kind, localized(error.cause)) from None
    for chat_id in contact.chats.values_list("id", flat=True):
        commands.submit(chat_id, ContactEdited(change=change, **commands.stamp()))
    return contact


def apply_change(contact_id: UUID | str, change: UpdateContact) -> Contact:
    contact = Contact.objects.select_for_update(no_key=True).get(id=contact_id)
    if change.name is not None:
        contact.name, contact.name_is_set = change.name, bool(change.name)
    if change.email is not None:
        contact.email = change.email
    contact.context |= change.context
    contact.save()
    return contact
