from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from flowai.base.admin import AdminPage
from helpdesk import starting
from helpdesk.access import ATTEND, SUPERVISE, VIEW, queue_ids_of, visible_tickets
from helpdesk.models import OPEN, Ticket
from sessions_app.access import SEE_ALL


class DeskPage(AdminPage):
    permission, title, template_name = VIEW, _("Desk"), "helpdesk/desk.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        user: Any = self.request.user
        me = {
            "id": user.pk,
            "hasQueues": bool(queue_ids_of(user.pk)),
            "seesAll": user.has_perm(SEE_ALL),
            "supervises": user.has_perm(SUPERVISE),
            "seesSessions": user.has_perm("sessions_app.view_session"),
            "editsContacts": user.has_perm("sessions_app.change_contact"),
            "starts": user.has_perm(ATTEND) and starting.channels_to_start_on(user).exists(),
        }
        return super().get_context_data(**kwargs) | {"me": me}


def home_panel(request: HttpRequest) -> str:
    tickets = visible_tickets(request.user)
    held, waiting = tickets.filter(OPEN, assignee=request.user.pk), tickets.filter(status=Ticket.Status.WAITING)
    return render_to_string("helpdesk/panel.html", {"held": held.count(), "waiting": waiting.count()})
