from django.contrib import admin

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin
from helpdesk.models import Queue, Ticket


@admin.register(Queue)
class QueueAdmin(ReadOnlyAdmin):
    list_display = ["name", "key", "router", "is_default", "is_active"]
    list_filter = ["router"]


@admin.register(Ticket)
class TicketAdmin(ReadOnlyAdmin):
    list_display = ["number", "chat", "kind", "status", "queue", "opened_at", "close_reason"]
    list_select_related = ["chat__contact", "chat__channel", "queue"]
    list_filter = ["status", "kind", "queue"]
    ordering = ["-number"]


navigation.add_list("conversations", 10, Ticket, "confirmation_number")
navigation.add_list("team", 10, Queue, "inbox")
