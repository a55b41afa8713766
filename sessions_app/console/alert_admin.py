from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.postgres.fields import ArrayField
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold import widgets
from unfold.admin import ModelAdmin

from flowai.base.admin import ReadOnlyAdmin, as_code
from flowai.base.language import localized
from flowai.engine.spec import Invalid
from flowai.flows import mirror
from sessions_app.console.alert_signing import new_secret
from sessions_app.console.botfile import MAX_EMAILS, check_webhook_url
from sessions_app.console.models import Alert, AlertRecipients, Event


class RouterSettingsAdmin(ModelAdmin):
    """For a bot file's section that is one row for each router."""

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, *(["router"] if obj else [])]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with mirror.changing(obj.router_id):
            obj.save()


class AlertAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "recipient", "created_at", "sent_at", "error"]
    fields = ["kind", "subject", "text", "router", "recipient", "created_at", "attempts", "sent_at", "due_at", "error"]
    ordering = ["-id"]

    @admin.display(description=_("recipient"))
    def recipient(self, alert: Alert) -> Any:
        return alert.email or _("Webhook")


class RecipientsForm(forms.ModelForm[AlertRecipients]):
    events = forms.MultipleChoiceField(
        label=_("Events"),
        choices=Event.choices,
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("The webhook gets these as well as the alerts."),
    )
    renew_secret = forms.BooleanField(
        label=_("Replace the signing secret"), required=False, widget=widgets.UnfoldBooleanWidget
    )

    def clean_webhook_url(self) -> str:
        try:
            return check_webhook_url(self.cleaned_data["webhook_url"])
        except Invalid as error:
            raise forms.ValidationError(localized(error.cause)) from None

    def save(self, commit: bool = True) -> AlertRecipients:
        if self.cleaned_data["renew_secret"]:
            self.instance.webhook_secret = new_secret()
        return super().save(commit)


class AlertRecipientsAdmin(RouterSettingsAdmin):
    form, list_display, readonly_fields = RecipientsForm, ["router", "emails"], ["signing_secret"]
    formfield_overrides = {ArrayField: {"widget": widgets.UnfoldAdminTextInputWidget, "max_length": MAX_EMAILS}}

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        secret = ["signing_secret", "renew_secret"] if obj and self.has_change_permission(request, obj) else []
        return ["router", "emails", "webhook_url", "events", *secret]

    @admin.display(description=_("signing secret"))
    def signing_secret(self, recipients: AlertRecipients) -> str:
        return as_code(recipients.webhook_secret)
