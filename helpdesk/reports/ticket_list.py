"""The tickets behind a report, one to a line."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, OuterRef, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext as _

from helpdesk.models.tickets import CLOSE_REASONS
from helpdesk.reports.choices import names_of
from helpdesk.reports.report import Query
from helpdesk.reports.tickets import BREACHED, FIRST_RESPONSE, HANDLING, MET, WAIT, tickets_of
from helpdesk.reports.views import ReportCsv
from sessions_app.models import Chat

_NAME = Coalesce(NullIf("contact__name", Value("", TextField())), "contact__phone", output_field=TextField())
# Given a join, PostgreSQL reads every chat and contact there has ever been.
_CONTACT = Subquery(Chat.objects.filter(id=OuterRef("chat_id")).values_list(_NAME))


class TicketListCsv(ReportCsv):
    def name_of(self, query: Query) -> str:
        return "tickets"

    def lines(self, query: Query) -> Iterator[Sequence[Any]]:
        period = query.period
        tickets = tickets_of(query).filter(period.holds("opened_at") | period.holds("closed_at"))
        names = names_of(tickets.values("assignee"))
        reasons = {reason: str(label) for reason, label in CLOSE_REASONS.items()}

        def clock(moment: datetime) -> str:
            return f"{moment.astimezone(period.zone):%Y-%m-%d %H:%M:%S}"

        def seconds(length: timedelta) -> int:
            return round(length.total_seconds())

        columns: list[tuple[str, Any, Any]] = [
            (_("Ticket"), "number", int),
            (_("Contact"), _CONTACT, str),
            (_("Queue"), "queue__name", str),
            (_("Attendant"), "assignee", names.get),
            (_("Tags"), "tags", ", ".join),
            (_("Opened at"), "opened_at", clock),
            (_("Closed at"), "closed_at", clock),
            (_("Close reason"), "close_reason", lambda reason: reasons.get(reason, reason)),
            (_("Wait") + " (s)", WAIT, seconds),
            (_("First response") + " (s)", FIRST_RESPONSE, seconds),
            (_("Handling time") + " (s)", HANDLING, seconds),
            (_("SLA met"), Case(When(MET, then=Value(_("Yes"))), When(BREACHED, then=Value(_("No")))), str),
            (_("Rating"), "rating", int),
        ]
        headings, sources, writers = zip(*columns, strict=True)
        yield headings
        for values in tickets.order_by("opened_at", "number").values_list(*sources).iterator():
            yield [None if value is None else write(value) for value, write in zip(values, writers, strict=True)]
