from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class GatewaysConfig(AppConfig):
    name = "flowai.gateways"
    verbose_name = _("Channels")

    def ready(self) -> None:
        from flowai.base import roles
        from flowai.flows.appearance import APPEARANCES
        from flowai.flows.botfile.section import register
        from flowai.gateways.botfile import Channels
        from flowai.gateways.registry import GATEWAYS

        APPEARANCES.update(GATEWAYS)
        register(Channels())
        roles.grant(roles.ATTENDANT, "gateways.view_messagetemplate")
        roles.grant(roles.SUPERVISOR, "gateways.view_channel")
        roles.grant(
            roles.BUILDER,
            *(f"gateways.{verb}_channel" for verb in ("view", "add", "change")),
            "gateways.view_messagetemplate",
        )
