from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ConsoleConfig(AppConfig):
    name = "sessions_app.console"
    verbose_name = _("Console")

    def ready(self) -> None:
        from flowai.base import roles
        from flowai.flows.botfile.section import register
        from sessions_app.console.botfile import Alerts

        register(Alerts())
        recipients = (f"console.{verb}_alertrecipients" for verb in ("view", "add", "change", "delete"))
        roles.grant(roles.SUPERVISOR, "console.view_sessionchange", "console.view_alert", *recipients)
