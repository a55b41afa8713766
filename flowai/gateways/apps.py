from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GatewaysConfig(AppConfig):
    name = "flowai.gateways"
    verbose_name = _("Channels")

    def ready(self) -> None:
        from flowai.flows.botfile.section import register
        from flowai.gateways.botfile import Channels

        register(Channels())
