from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from flowai.base import navigation
from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.gateways.failures import explain
from flowai.gateways.models import Channel
from flowai.gateways.registry import line_of
from sessions_app.channels import setup, upkeep
from sessions_app.channels.forms import ChannelForm
from sessions_app.store.channels import backlog_of, health_of, paused_ids

_KINDS = [
    (Channel.Type.WHATSAPP, "call", _("A number on the WhatsApp Cloud API.")),
    (Channel.Type.INSTAGRAM, "photo_camera", _("The direct messages of a professional account.")),
    (Channel.Type.WEBCHAT, "language", _("A chat for your site. It needs no account anywhere.")),
]


@admin.register(Channel)
class ChannelAdmin(ModelAdmin):
    list_display = ["account", "type", "router", "state"]
    list_filter = ["type", "router", "is_active"]
    search_fields = ["account"]
    ordering = ["router", "id"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A channel holds its chats, so it is switched off instead."""
        return False

    @admin.display(description=_("state"))
    def state(self, channel: Channel) -> str:
        if health_of(channel.pk).paused_at:
            tone, text = "danger", _("Paused")
        else:
            tone, text = ("good", _("Active")) if channel.is_active else ("", _("Switched off"))
        return format_html('<span class="flowai-badge {}">{}</span>', tone, text)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if (type := request.GET.get("type")) not in Channel.Type.values:
            return self._page(request, "channel_kinds", title=_("Add a channel"), kinds=_KINDS)
        return self._edit(request, Channel(type=type), title=_("Add a channel"))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        may_change = self.has_change_permission(request)
        if not (may_change or (self.has_view_permission(request) and request.method == "GET")):
            raise PermissionDenied
        if not (channel := self.get_object(request, object_id)):
            raise Http404
        if action := request.POST.get("action"):
            _act(request, channel, action)
            return redirect(request.path)
        health = health_of(channel.pk)
        facts = {
            "title": str(channel),
            "state": self.state(channel),
            "url": setup.url_of(channel, request),
            "health": health,
            "last_error": localized(explain(health.error_code, health.error)),
            "pause_cause": localized(explain(health.pause_code)),
            "backlog": backlog_of(line_of(channel)),
            "templates": channel.templates.order_by("name", "language"),
        }
        if may_change:
            return self._edit(request, channel, **facts)
        return self._page(request, "channel", channel=channel, **facts)

    def _edit(self, request: HttpRequest, channel: Channel, **context: Any) -> HttpResponse:
        form = ChannelForm(channel, request.POST or None, request.GET.get("router"))
        if saved := form.save():
            if channel.pk:
                self.log_change(request, saved, [{"changed": {"fields": form.changed_data}}])
            else:
                self.log_addition(request, saved, [{"added": {}}])
            messages.success(request, _("Saved."))
            return redirect("admin:gateways_channel_change", saved.pk)
        return self._page(request, "channel", channel=channel, form=form, **context)

    def _page(self, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
        return render(request, f"sessions_app/{name}.html", self.admin_site.each_context(request) | context)


def _act(request: HttpRequest, channel: Channel, action: str) -> None:
    try:
        if action == "sync":
            news = _("Approved templates found: %s.") % upkeep.sync_templates(channel)
        else:
            news = _("The access token works. It opens %s.") % setup.check_credentials(channel)
        messages.success(request, escape(news))
    except Refused as refusal:
        messages.error(request, escape(refusal))


def paused_panel(request: HttpRequest) -> str:
    paused = [
        (channel, localized(explain(health_of(channel.pk).pause_code)))
        for channel in Channel.objects.filter(id__in=paused_ids())
    ]
    return render_to_string("sessions_app/paused_panel.html", {"paused": paused})


navigation.add_list("bots", 30, Channel, "cell_tower")
navigation.add_panel(0, "gateways.view_channel", paused_panel)
