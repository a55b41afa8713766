from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from flowai.base.admin import ReadOnlyAdmin
from helpdesk import search, trail
from helpdesk.access import visible_tickets
from helpdesk.models import Queue, Ticket, TicketEvent


class VisibleQueueFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        queues = Queue.objects.order_by("name")
        if not request.user.has_perm("helpdesk.view_queue"):
            queues = queues.filter(attendants=request.user.pk)
        return [(queue.pk, queue.name) for queue in queues]


@admin.register(Ticket)
class TicketAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "contact", "kind", "status", "queue", "assignee", "opened_at", "ending", "rating"]
    list_select_related = ["chat__contact", "queue", "assignee"]
    list_filter = ["status", "kind", ("queue", VisibleQueueFilter)]
    search_fields = ["number"]
    search_help_text = _("A ticket's number, or a contact's name, e-mail or phone")
    ordering = ["-number"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Ticket]:
        return visible_tickets(request.user).order_by(*self.ordering)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if text := search_term.strip():
            contacts = search.find_contacts(request.user, text)
            queryset = queryset.filter(Q(number=search.ticket_number(text)) | Q(chat__contact__in=contacts))
        return queryset, False

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if ticket := self.get_object(request, object_id):
            return redirect(ticket)
        return super().change_view(request, object_id, *args, **kwargs)

    @admin.display(description=_("contact"))
    def contact(self, ticket: Ticket) -> str:
        return str(ticket.chat.contact)

    @admin.display(description=_("close reason"))
    def ending(self, ticket: Ticket) -> str:
        return trail.close_reason_label(ticket.close_reason)


@admin.register(TicketEvent)
class TicketEventAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "link", "actor", "description"]
    list_select_related = ["ticket", "actor"]
    list_filter = ["kind", "actor"]
    fields = ["created_at", "link", "actor", "description", "data"]
    search_fields = ["ticket__number"]
    search_help_text = _("A ticket's number")
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[TicketEvent]:
        return super().get_queryset(request).filter(ticket__in=visible_tickets(request.user))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        text = search_term.strip()
        return queryset.filter(ticket__number=search.ticket_number(text)) if text else queryset, False

    @admin.display(description=_("ticket"))
    def link(self, event: TicketEvent) -> str:
        return format_html('<a class="flowai-link" href="{}">{}</a>', event.ticket.get_absolute_url(), event.ticket)

    @admin.display(description=_("action"))
    def description(self, event: TicketEvent) -> str:
        return trail.describe(event)
