from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from helpdesk.reports.report import Report

navigation.add_link("work", 40, _("Reports"), "monitoring", "reports", Report.permission)
