from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ReportsConfig(AppConfig):
    name = "helpdesk.reports"
    verbose_name = _("Reports")

    def ready(self) -> None:
        import helpdesk.reports.journal  # noqa: F401
        from flowai.base import roles

        roles.grant(roles.SUPERVISOR, "reports.view_reports")
