from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class OperationsConfig(AppConfig):
    name = "flowai.operations"
    verbose_name = _("System")

    def ready(self) -> None:
        import flowai.operations.counters  # noqa: F401
        from flowai.flows.botfile.section import register
        from flowai.operations.privacy.botfile import RetentionSection
        from flowai.operations.privacy.erasing import erase
        from sessions_app.erasure import ERASERS

        register(RetentionSection())
        ERASERS.append(erase)
