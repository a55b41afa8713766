from django.urls import path

from sessions_app.console import pages
from sessions_app.console.api import incidents, repairs, sessions

urlpatterns = [
    path("admin/incidents/", pages.IncidentsPage.as_view(), name="incidents"),
    path("admin/incidents/<int:incident_id>", pages.IncidentPage.as_view()),
    path("admin/sessions/", pages.LiveSessionsPage.as_view(), name="live-sessions"),
    path("admin/sessions/<str:session_id>", pages.SessionPage.as_view()),
    path("api/incidents", incidents.IncidentsView.as_view()),
    path("api/incidents/<int:incident_id>", incidents.IncidentView.as_view()),
    path("api/freezes", incidents.FreezesView.as_view()),
    path("api/repairs", repairs.RepairsView.as_view()),
    path("api/repairs/<int:repair_id>", repairs.RepairView.as_view()),
    path("api/repairs/<int:repair_id>/stop", repairs.StopRepairView.as_view()),
    path("api/repairs/<int:repair_id>/results", repairs.RepairResultsView.as_view()),
    path("api/sessions/<str:session_id>/diagnosis", sessions.DiagnosisView.as_view()),
    path("api/sessions/<str:session_id>/dry-run", sessions.DryRunView.as_view()),
    path("api/session-changes", sessions.SessionChangesView.as_view()),
    path("api/routers/<str:router_id>/places", sessions.PlacesView.as_view()),
]
