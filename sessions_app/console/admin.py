from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.fields import ArrayField
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminTextInputWidget

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin, as_code
from flowai.base.language import localized
from flowai.engine.spec import Invalid
from flowai.flows import mirror
from sessions_app.console.botfile import MAX_EMAILS, check_webhook_url
from sessions_app.console.models import Alert, AlertRecipients, SessionChange


@admin.register(SessionChange)
class SessionChangeAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "username", "action", "session_id"]
    list_filter = ["action"]
    fields = ["created_at", "username", "action", "session_id", "state_before", "state_after"]
    search_fields = ["session_id__exact", "username__exact"]
    ordering = ["-id"]

    @admin.display(description=_("before"))
    def state_before(self, change: SessionChange) -> str:
        return as_code(change.before)

    @admin.display(description=_("after"))
    def state_after(self, change: SessionChange) -> str:
        return as_code(change.after)


@admin.register(Alert)
class AlertAdmin(ReadOnlyAdmin):
    list_display = ["subject", "recipient", "created_at", "sent_at", "error"]
    fields = ["subject", "text", "router", "recipient", "created_at", "attempts", "sent_at", "due_at", "error"]
    ordering = ["-id"]

    @admin.display(description=_("recipient"))
    def recipient(self, alert: Alert) -> Any:
        return alert.email or _("Webhook")


class RecipientsForm(forms.ModelForm[AlertRecipients]):
    def clean_webhook_url(self) -> str:
        try:
            return check_webhook_url(self.cleaned_data["webhook_url"])
        except Invalid as error:
            raise forms.ValidationError(localized(error.cause)) from None


@admin.register(AlertRecipients)
class AlertRecipientsAdmin(ModelAdmin):
    form, list_display = RecipientsForm, ["router", "emails"]
    formfield_overrides = {ArrayField: {"widget": UnfoldAdminTextInputWidget, "max_length": MAX_EMAILS}}

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["router"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: AlertRecipients, form: Any, change: bool) -> None:
        with mirror.changing(obj.router_id):
            obj.save()


def incidents_panel(request: HttpRequest) -> str:
    return render_to_string("console/panel.html")


navigation.add_panel(10, "sessions_app.view_session", incidents_panel)
navigation.add_link("work", 30, _("Incidents"), "ac_unit", "incidents", "sessions_app.view_session")
navigation.add_link("work", 35, _("Live sessions"), "sensors", "live-sessions", "sessions_app.view_session")
navigation.add_list("bots", 80, AlertRecipients, "notifications")
navigation.add_list("system", 40, SessionChange, "manage_history")
navigation.add_list("system", 45, Alert, "outgoing_mail")
