from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("Artificial intelligence")

    def ready(self) -> None:
        import agents.usage  # noqa: F401
        from agents import botfile, suggestions
        from agents.transcription import VoiceNotes
        from flowai.base import roles
        from flowai.flows.botfile.section import register
        from helpdesk.suggestions import register as register_suggestions
        from sessions_app.media import transcription

        register(botfile.Providers())
        register(botfile.Agents())
        register_suggestions(suggestions.is_available, suggestions.write)
        transcription.register(VoiceNotes())

        actions, models = ("view", "add", "change", "delete"), ("agent", "provider", "article")
        roles.grant(roles.BUILDER, *(f"agents.{action}_{model}" for action in actions for model in models))
