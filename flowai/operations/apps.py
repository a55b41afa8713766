from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class OperationsConfig(AppConfig):
    name = "flowai.operations"
    verbose_name = _("System")

    def ready(self) -> None:
        import flowai.operations.counters  # noqa: F401
