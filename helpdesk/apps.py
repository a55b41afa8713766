from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class HelpdeskConfig(AppConfig):
    name = "helpdesk"
    verbose_name = _("Helpdesk")

    def ready(self) -> None:
        import helpdesk.handoffs  # noqa: F401
        from flowai.flows.botfile.section import register
        from helpdesk.botfile import Queues

        register(Queues())
