from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

import sessions_app.channels.admin  # noqa: F401
from flowai.base import navigation, redis
from flowai.base.admin import ReadOnlyAdmin, as_code
from flowai.flows.models import Router
from sessions_app import access
from sessions_app.console.bots import current_bot
from sessions_app.console.redaction import redacted, shown_session
from sessions_app.descriptions import failure_of, label_of
from sessions_app.models import Chat, Contact, Message, SessionRuntimeError, TrackedEvent, UnwrittenEntry
from sessions_app.store import sessions

_TRANSCRIPT_MESSAGES = 100
_ROUTERS_ON_HOME = 24


def transcript(chat: Chat) -> str:
    latest = Message.objects.filter(chat=chat).order_by("-position")[:_TRANSCRIPT_MESSAGES]
    bot = current_bot(chat.channel.router_id)
    for message in latest:
        message.text = bot.redact(message.text)
    described = [(message, label_of(message), failure_of(message)) for message in list(latest)[::-1]]
    return render_to_string("sessions_app/transcript.html", {"messages": described})


class ChatRowsAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return access.of_visible_chats(super().get_queryset(request), request.user)


@admin.register(Contact)
class ContactAdmin(ReadOnlyAdmin):
    list_display = ["contact", "phone", "email", "router", "created_at"]
    list_filter = ["router"]
    fields = ["name", "phone", "email", "router", "created_at", "remembered"]
    search_fields = ["name", "phone", "email"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Contact]:
        return access.visible_contacts(request.user).order_by(*self.ordering)

    @admin.display(description=_("contact"))
    def contact(self, contact: Contact) -> str:
        return str(contact)

    @admin.display(description=_("context"))
    def remembered(self, contact: Contact) -> str:
        return as_code(redacted(current_bot(contact.router_id), contact.context))


@admin.register(Chat)
class ChatAdmin(ReadOnlyAdmin):
    list_display = ["contact", "channel", "session_id", "last_message_at"]
    list_filter = ["channel"]
    fields = ["contact", "channel", "session_id", "window_expires_at", "conversation", "live_session"]
    search_fields = ["session_id__exact", "contact__name", "contact__phone"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Chat]:
        return access.visible_chats(request.user).order_by(*self.ordering)

    @admin.display(description=_("latest messages"))
    def conversation(self, chat: Chat) -> str:
        return transcript(chat)

    @admin.display(description=_("live session"))
    def live_session(self, chat: Chat) -> Any:
        session = sessions.get_session(chat.session_id)
        return as_code(shown_session(session)) if session else _("None. The next message starts one.")


@admin.register(Message)
class MessageAdmin(ChatRowsAdmin):
    list_display = ["summary", "chat", "direction", "status", "created_at"]
    list_select_related = ["chat__contact", "chat__channel"]
    list_filter = ["direction", "status"]
    fields = ["chat", "direction", "type", "said", "status", "error", "external_id", "author", "created_at"]
    search_fields = ["text"]
    ordering = ["-id"]

    @admin.display(description=_("message"))
    def summary(self, message: Message) -> str:
        return Truncator(self.said(message)).chars(60) or message.type

    @admin.display(description=_("text"))
    def said(self, message: Message) -> str:
        return current_bot(message.chat.channel.router_id).redact(message.text)


@admin.register(SessionRuntimeError)
class RuntimeErrorAdmin(ChatRowsAdmin):
    list_display = ["message", "flow_id", "block_id", "phase", "occurred_at", "resolved_at"]
    list_filter = ["router"]
    exclude = ["id", "steps", "flow_version_id"]
    search_fields = ["session_id__exact", "message"]
    ordering = ["-id"]


@admin.register(TrackedEvent)
class TrackedEventAdmin(ChatRowsAdmin):
    list_display = ["category", "action", "router", "flow_id", "created_at"]
    list_filter = ["router"]
    ordering = ["-id"]


@admin.register(UnwrittenEntry)
class UnwrittenEntryAdmin(ReadOnlyAdmin):
    list_display = ["error", "created_at"]
    ordering = ["-id"]


def bots_panel(request: HttpRequest) -> str:
    routers = list(Router.objects.prefetch_related("channels")[:_ROUTERS_ON_HOME])
    counts = redis.client().pipeline(transaction=False)
    for router in routers:
        counts.zcard(sessions.active_index(router.id))
    bots = zip(routers, counts.execute(), strict=True)
    return render_to_string("sessions_app/bots_panel.html", {"bots": list(bots)}, request)


navigation.add_panel(50, "flows.view_router", bots_panel)
navigation.add_list("conversations", 20, Chat, "forum")
navigation.add_list("conversations", 30, Contact, "contacts")
navigation.add_list("conversations", 40, Message, "chat")
navigation.add_list("conversations", 50, SessionRuntimeError, "error")
navigation.add_list("conversations", 60, TrackedEvent, "flag")
navigation.add_list("system", 90, UnwrittenEntry, "report")
