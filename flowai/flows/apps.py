from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FlowsConfig(AppConfig):
    name = "flowai.flows"
    verbose_name = _("Bots")

    def ready(self) -> None:
        from flowai.base import roles
        from flowai.flows.botfile import parts, section

        for part in (parts.Flows(), parts.Secrets(), parts.Endpoints(), parts.Tools(), parts.Tests()):
            section.register(part)
        names = [model._meta.model_name for model in self.get_models()]
        verbs = ("view", "add", "change", "delete")
        roles.grant(roles.BUILDER, *(f"flows.{verb}_{name}" for name in names for verb in verbs))
