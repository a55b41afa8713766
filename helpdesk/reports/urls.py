from django.urls import path
from django.views.generic import RedirectView

from helpdesk.reports.board_views import BoardApi, BoardPage
from helpdesk.reports.conversations import ConversationsReport
from helpdesk.reports.events import EventsReport
from helpdesk.reports.statuses import StatusesReport
from helpdesk.reports.ticket_list import TicketListCsv
from helpdesk.reports.tickets import TicketsReport
from helpdesk.reports.views import csv_url, report_urls

urlpatterns = [
    path("admin/board/", BoardPage.as_view(), name="board"),
    path("api/board", BoardApi.as_view()),
    path("admin/reports/", RedirectView.as_view(pattern_name="report-tickets"), name="reports"),
    *report_urls(TicketsReport()),
    csv_url("ticket-list", TicketsReport(), TicketListCsv),
    *report_urls(StatusesReport()),
    *report_urls(ConversationsReport()),
    *report_urls(EventsReport()),
]
