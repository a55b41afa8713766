from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GatewaysConfig(AppConfig):
    name = "flowai.gateways"
    verbose_name = _("Channels")

    def ready(self) -> None:
        from flowai.base import roles
        from flowai.flows.botfile.section import register
        from flowai.gateways.botfile import Channels

        register(Channels())
        roles.grant(roles.ATTENDANT, "gateways.view_messagetemplate")
        roles.grant(roles.SUPERVISOR, "gateways.view_channel")
        roles.grant(roles.BUILDER, "gateways.view_channel", "gateways.view_messagetemplate")
