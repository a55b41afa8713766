from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FlowsConfig(AppConfig):
    name = "flowai.flows"
    verbose_name = _("Bots")

    def ready(self) -> None:
        from flowai.flows.botfile import parts, section

        for part in (parts.Flows(), parts.Secrets(), parts.Endpoints(), parts.Tools()):
            section.register(part)
