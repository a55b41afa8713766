"""The audit trail in words."""

from django.utils.translation import gettext as _

from helpdesk.changes import Kind
from helpdesk.models import TicketEvent
from helpdesk.models.tickets import CLOSE_REASONS


def close_reason_label(reason: str) -> str:
    return str(CLOSE_REASONS.get(reason, reason))


def describe(event: TicketEvent) -> str:
    data = event.data
    match event.kind:
        case Kind.OPENED if "queue" in data:
            return _("Ticket %(ticket)s opened in %(queue)s") % {"ticket": event.ticket, "queue": data["queue"]}
        case Kind.OPENED:
            return _("An AI agent took the conversation")
        case Kind.ASSIGNED:
            return _("Assigned to %(assignee)s") % data
        case Kind.TRANSFERRED:
            return _("Transferred to %(queue)s") % data
        case Kind.RETURNED if data["reason"] == "unanswered":
            return _("Returned to the queue for lack of an answer")
        case Kind.NOTED:
            return data["text"]
        case Kind.TAGGED:
            return _("Tags: %(tags)s") % {"tags": ", ".join(data["tags"]) or "—"}
        case Kind.PRIORITIZED:
            return _("Priority set to %(priority)s") % data
        case Kind.CLOSED if data["reason"] == "closed":
            return _("Ticket %(ticket)s closed") % {"ticket": event.ticket}
        case Kind.CLOSED:
            slots = {"ticket": event.ticket, "reason": close_reason_label(data["reason"])}
            return _("Ticket %(ticket)s closed: %(reason)s") % slots
        case Kind.RATED:
            return _("Rated %(score)s out of 5") % data
    return event.get_kind_display()
