from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ConsoleConfig(AppConfig):
    name = "sessions_app.console"
    verbose_name = _("Console")

    def ready(self) -> None:
        import sessions_app.console.audit
        import sessions_app.console.incidents  # noqa: F401
        from flowai.base import roles
        from flowai.flows.botfile.section import register
        from sessions_app.console.botfile import Alerts

        register(Alerts())
        recipients = (f"console.{verb}_alertrecipients" for verb in ("view", "add", "change"))
        roles.grant(roles.SUPERVISOR, "console.view_sessionchange", "console.view_alert", *recipients)
