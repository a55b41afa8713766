from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from flowai.base.admin import AdminPage
from flowai.flows.models import Flow, Router
from flowai.gateways.models import Channel
from sessions_app.console.models import Incident


class ConsolePage(AdminPage):
    """An empty page that a browser module fills from the API."""

    permission, template_name = "sessions_app.view_session", "console/page.html"
    module: str

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        user, channels = self.request.user, Channel.objects.defer("credentials").order_by("id")
        given = {
            "sessionId": kwargs.get("session_id"),
            "canChange": user.has_perm("sessions_app.change_session"),
            "canEditFlows": user.has_perm("flows.change_flow"),
            "canSetAlerts": user.has_perm("console.change_alertrecipients"),
            "routers": list(Router.objects.values("id", "name")),
            "flows": [{"id": f.id, "name": f.name, "routerId": f.router_id} for f in Flow.objects.all()],
            "channels": [{"id": c.pk, "name": str(c), "routerId": c.router_id} for c in channels],
        }
        return super().get_context_data(**kwargs) | {"module": f"console/pages/{self.module}.js", "given": given}


class IncidentsPage(ConsolePage):
    title, module = _("Incidents"), "incidents"


class IncidentPage(ConsolePage):
    title, module = _("Incident"), "incident"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context, incident = super().get_context_data(**kwargs), get_object_or_404(Incident, id=kwargs["incident_id"])
        context["given"] |= {"incidentId": incident.pk, "routerId": incident.router_id}
        return context


class LiveSessionsPage(ConsolePage):
    title, module = _("Live sessions"), "live"


class SessionPage(ConsolePage):
    title, module = _("Session"), "session"
