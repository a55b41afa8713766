"""Erases a contact. The flow worker does it when the command's turn comes, and every step can be done twice."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from flowai.base import redis
from flowai.base.ids import new_id
from flowai.engine.limits import MAX_DURATION_MS
from flowai.engine.session import Session
from flowai.flows import mirror
from flowai.gateways.models import Channel
from flowai.gateways.registry import GATEWAYS
from flowai.operations.models import PrivacyRequest
from flowai.operations.privacy.activity import busy_among
from flowai.operations.privacy.holdings import addresses_of, saved_tests, unwritten_entries
from flowai.operations.privacy.samples import delete_errors
from helpdesk import pushes
from helpdesk.models import OPEN, Ticket
from sessions_app import commands
from sessions_app.console.incidents import history_catches_up
from sessions_app.console.models import Alert
from sessions_app.erasure import Erase, tombstone
from sessions_app.media.files import folder_of
from sessions_app.models import Chat, Contact, JournalCursor, SessionRuntimeError
from sessions_app.store.lanes import Lease
from sessions_app.store.scripts import script

Kind = PrivacyRequest.Kind

_OVERDUE = timedelta(minutes=5)
_forget = script("forget", bool, Path(__file__).parent / "lua")


@transaction.atomic
def request_erasure(contact: Contact, username: str = "", kind: str = Kind.ERASURE) -> PrivacyRequest:
    whose = {"router_id": contact.router_id, "contact_id": contact.id}
    request = PrivacyRequest.objects.create(id=new_id(), kind=kind, username=username, **whose)
    _submit(request)
    return request


def _submit(request: PrivacyRequest) -> None:
    chats = list(Chat.objects.filter(contact_id=request.contact_id).select_related("contact", "channel"))
    request.chat_ids = list({*request.chat_ids, *(chat.id for chat in chats)})
    PrivacyRequest.objects.filter(id=request.id).update(chat_ids=request.chat_ids)
    for chat in chats:
        command = Erase(
            request_id=str(request.id),
            contact_id=str(request.contact_id),
            chat_id=str(chat.id),
            channel_id=chat.channel_id,
            addresses=addresses_of(chat),
            **commands.stamp(),
        )
        commands.submit(chat.id, command)


def resume_overdue() -> None:
    """A command is lost if Redis is wiped, and the request in PostgreSQL is not."""
    for request in PrivacyRequest.objects.filter(finished_at=None, created_at__lt=timezone.now() - _OVERDUE):
        if Chat.objects.filter(contact_id=request.contact_id).exists():
            _submit(request)
        elif _delete_rows(request):
            _finish(request)


def erase(lease: Lease, command: Erase, session: Session | None) -> Session | None:
    if not (request := PrivacyRequest.objects.filter(id=command.request_id).first()):
        return session
    if Chat.objects.filter(contact_id=request.contact_id).exclude(id__in=request.chat_ids).exists():
        _submit(request)
    # The commands for the contact's other chats would be deleted with those chats.
    commands.relay()
    # A parked item's entry names the session alone, so no tombstone would stop it.
    history_catches_up()
    # The rows go first: with them goes every way to send the session another command.
    if not _delete_rows(request):
        return session
    # Whatever is under this id after the first time, or in someone else's name, is a new conversation.
    is_done = redis.client().exists(tombstone(command.chat_id))
    if not is_done and (not session or session.contact_id == command.contact_id):
        _forget_session(lease, command, request)
        session = None
    _finish(request)
    return session


@transaction.atomic
def _delete_rows(request: PrivacyRequest) -> bool:
    """Returns false, and drops the request, if an idle contact has come back meanwhile."""
    # Under this lock the history's writer is between two batches, and its next one sees the tombstone.
    JournalCursor.objects.select_for_update().get_or_create(id=1)
    chats = list(Chat.objects.select_for_update().filter(contact_id=request.contact_id))
    if not (contact := Contact.objects.select_for_update().filter(id=request.contact_id).first()):
        return True
    if request.kind == Kind.RETENTION and busy_among(chats, lanes=("outbox",)):
        request.delete()
        return False
    redis.client().set(tombstone(str(contact.id)), 1, px=MAX_DURATION_MS)
    tickets = Ticket.objects.filter(OPEN, chat__in=chats)
    pushes.tickets_changed(((ticket, pushes.audience(ticket)) for ticket in tickets), moved=True)
    unwritten_entries(contact).delete()
    if saved_tests(contact).exists():
        with mirror.changing(contact.router_id):
            saved_tests(contact).delete()
    delete_errors(SessionRuntimeError.objects.filter(chat__in=chats))
    channel_alerts = Alert.objects.filter(router_id=contact.router_id, chat=None)
    for address in {address for chat in chats for address in addresses_of(chat)}:
        channel_alerts.filter(data__detail__icontains=address).delete()
    contact.delete()
    return True


def _forget_session(lease: Lease, command: Erase, request: PrivacyRequest) -> None:
    if request.kind == Kind.ERASURE:  # the counts of an idle contact run out by themselves
        for key in redis.client().scan_iter(f"tokens:session:{command.chat_id}/*", count=5_000):
            redis.client().delete(key)
    channel = Channel.objects.get(id=command.channel_id)
    place = {"routerId": request.router_id, "channelId": channel.pk, "chatId": command.chat_id}
    names = {"prefix": f"{GATEWAYS[channel.type].prefix}-{channel.account}-", "addresses": command.addresses}
    _forget.run({"id": lease.id, "token": lease.token, "tombstone": tombstone(command.chat_id)} | place | names)


def _finish(request: PrivacyRequest) -> None:
    # By folder, since the rows are gone, and a crash can have left a file that never had one.
    for folder in map(folder_of, request.chat_ids):
        with suppress(FileNotFoundError):
            for name in default_storage.listdir(folder)[1]:
                default_storage.delete(f"{folder}/{name}")
            default_storage.delete(folder)
    PrivacyRequest.objects.filter(id=request.id, finished_at=None).update(finished_at=timezone.now())
