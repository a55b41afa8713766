from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from helpdesk.reports.board_views import BoardPage, home_panel
from helpdesk.reports.report import Report

navigation.add_link("work", 15, BoardPage.title, "monitor_heart", "board", BoardPage.permission)
navigation.add_link("work", 40, _("Reports"), "monitoring", "reports", Report.permission)
navigation.add_panel(20, BoardPage.permission, home_panel)
