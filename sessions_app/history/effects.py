"""The effects that this app sees to."""

import msgspec

from flowai.base.clock import as_datetime
from flowai.base.text import without_nul
from flowai.engine.effects import RecordError, ResolveError, TrackEvent, UpdateContact
from sessions_app.contacts import apply_change
from sessions_app.history.entries import Entry
from sessions_app.history.hooks import handles
from sessions_app.models import SessionRuntimeError, TrackedEvent


@handles(UpdateContact)
def update_contact(entry: Entry, change: UpdateContact) -> None:
    apply_change(entry.contact_id, change)


@handles(TrackEvent)
def track_event(entry: Entry, event: TrackEvent) -> None:
    TrackedEvent.objects.create(
        router_id=entry.router_id,
        chat_id=entry.chat_id,
        created_at=as_datetime(entry.at),
        **msgspec.structs.asdict(event),
    )


@handles(RecordError)
def record_error(entry: Entry, error: RecordError) -> None:
    fields = msgspec.structs.asdict(error)
    SessionRuntimeError.objects.create(
        id=fields.pop("error_id"),
        session_id=entry.session_id,
        router_id=entry.router_id,
        chat_id=entry.chat_id,
        steps=msgspec.json.decode(without_nul(entry.trace.steps)) if entry.trace else [],
        occurred_at=as_datetime(entry.at),
        **fields,
    )


@handles(ResolveError)
def resolve_error(entry: Entry, resolved: ResolveError) -> None:
    unresolved = SessionRuntimeError.objects.filter(id=resolved.error_id, resolved_at=None)
    unresolved.update(resolved_at=as_datetime(entry.at), resolution=resolved.resolution)
