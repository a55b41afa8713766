"""The form of each kind of channel. Its fields bear the bot file's names, and the bot file's rules check them."""

import secrets
from copy import deepcopy
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from flowai.flows.botfile.errors import InvalidBotFile, describe
from flowai.flows.models import Router
from flowai.gateways.models import Channel
from flowai.gateways.registry import GATEWAYS, as_written
from sessions_app.channels import setup


def _text(label: Any, help_text: Any = "", required: bool = False, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=required, **options)


def _secret(label: Any, help_text: Any) -> forms.CharField:
    return _text(label, help_text, widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True))


def _flag(label: Any, help_text: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 3, "placeholder": "https://www.example.com"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).replace(",", " ").split()


_META = {
    "accessToken": _secret(_("Access token"), _("Lets FlowAI send messages.")),
    "appSecret": _secret(_("App secret"), _("From the app's settings at Meta. It proves that a webhook is Meta's.")),
    "verifyToken": _text(_("Verify token"), _("Any text. Meta asks for it when you enter the webhook URL."), True),
    "messagesPerSecond": forms.IntegerField(label=_("Messages per second"), required=False, min_value=1),
    "mergeTexts": _flag(_("Join consecutive texts"), _("A flow's texts in a row go as one message.")),
}
_FIELDS: dict[str, dict[str, forms.Field]] = {
    "whatsapp": {
        "phoneNumberId": _text(
            _("Phone number ID"), _("From Meta's API Setup page. It is not the phone number."), True
        ),
        "businessAccountId": _text(_("WhatsApp Business Account ID"), _("From the same page. Templates need it.")),
        **_META,
    },
    "instagram": {
        "igUserId": _text(_("Instagram account ID"), _("The number under the account's name in Meta's setup."), True),
        "pageId": _text(_("Facebook Page ID"), _("Only for an account that is connected through a Page.")),
        **_META,
        "humanAgentTag": _flag(_("Human agent tag"), _("Attendants may answer for 7 days. Meta must allow it.")),
    },
    "webchat": {
        "id": _text(_("Name in the URL"), _("Letters, digits and hyphens, such as shop-site."), True),
        "title": _text(_("Title"), _("Shown at the top of the chat. By default, the bot's name.")),
        "color": _text(_("Colour"), widget=forms.ColorInput()),
        "allowedOrigins": LinesField(
            label=_("Allowed sites"), help_text=_("One to a line. Only these can show the chat."), required=False
        ),
        "identitySecret": _secret(_("Identity secret"), _("Optional. With it, your site can say who is signed in.")),
        "messagesPerMinute": forms.IntegerField(
            label=_("Messages per minute, per visitor"), required=False, min_value=1
        ),
    },
}


class ChannelForm(forms.Form):
    router = forms.ModelChoiceField(Router.objects.all(), label=_("Router"), empty_label=None)

    def __init__(self, channel: Channel, data: Any = None, router_id: str | None = None) -> None:
        shape = GATEWAYS[channel.type].spec
        self.defaults = {
            str(field.alias): field.default for field in shape.model_fields.values() if not field.is_required()
        }
        verify_token = channel.credentials.get("verifyToken") or secrets.token_urlsafe(18)
        own = {"router": channel.router_id or router_id, "verifyToken": verify_token, "isActive": channel.is_active}
        super().__init__(data, initial=self.defaults | as_written(channel) | own, label_suffix="")
        self.channel = channel
        self.fields |= deepcopy(_FIELDS[channel.type])
        if channel.pk:
            self.fields["isActive"] = _flag(_("Active"), _("An inactive channel takes no new message."))
            self.fields["router"].disabled = self.fields[shape.account_field].disabled = True
            self.fields["router"].help_text = _("To move the channel, switch it off and add it to the other router.")
        for name, field in self.fields.items():
            field.widget.attrs["class"] = "" if isinstance(field, forms.BooleanField) else "flowai-input"
            if name in channel.credentials:
                field.widget.attrs["placeholder"] = _("Stored. Type a new one to replace it.")
            elif name in shape.credential_fields:
                field.required = shape.needs_credentials

    def save(self) -> Channel | None:
        """None if it is refused, and then the form holds the errors."""
        if not self.is_valid():
            return None
        given = self.cleaned_data
        self.channel.router = given["router"]
        settings = {
            name: None if given[name] in ("", self.defaults.get(name)) else given[name]
            for name in _FIELDS[self.channel.type]
        }
        try:
            return setup.save(self.channel, settings, given.get("isActive", True))
        except InvalidBotFile as invalid:
            for problem, described in zip(invalid.problems, describe(invalid.problems), strict=True):
                self.add_error(str(problem.path[0]), described["message"])
            return None
