from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = _("Conversations")

    def ready(self) -> None:
        import sessions_app.history.effects  # noqa: F401
        from flowai.base import roles

        readable = ("all_chats", "chat", "contact", "message", "session", "sessionruntimeerror", "trackedevent")
        roles.grant(
            roles.ATTENDANT, "sessions_app.view_message", "sessions_app.view_contact", "sessions_app.change_contact"
        )
        roles.grant(
            roles.SUPERVISOR,
            "sessions_app.change_session",
            "sessions_app.view_unwrittenentry",
            *(f"sessions_app.view_{name}" for name in readable),
        )
