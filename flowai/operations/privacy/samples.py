"""An incident and its alerts quote the text of one error, and that text may quote a contact."""

from django.db.models import QuerySet

from sessions_app.console.incidents import refresh_pages
from sessions_app.console.models import Alert, Freeze, Incident, Repair
from sessions_app.models import SessionRuntimeError


def delete_errors(errors: QuerySet[SessionRuntimeError]) -> None:
    """Their incidents then quote an error that is left, or go too. Call it in a transaction."""
    freezes = Freeze.objects.filter(error__in=errors)
    incident_ids = set(freezes.values_list("incident_id", flat=True))
    repair_ids = set(Repair.objects.filter(items__freeze__in=freezes).values_list("id", flat=True))
    texts = set(errors.values_list("message", flat=True))
    errors.delete()
    # A repair holds the variables that a supervisor typed for its sessions.
    Repair.objects.filter(id__in=repair_ids, items=None).delete()
    for incident in Incident.objects.select_for_update(no_key=True).filter(id__in=incident_ids):
        alerts = Alert.objects.filter(router_id=incident.router_id, chat=None, data__incidentId=incident.pk)
        if latest := incident.freezes.select_related("error").order_by("-pk").first():
            incident.message = latest.error.message
            incident.save(update_fields=["message"])
            for alert in alerts:
                if (quoted := alert.data.get("message")) in texts:
                    alert.text, alert.data["message"] = alert.text.replace(quoted, incident.message), incident.message
                    alert.save(update_fields=["text", "data"])
        else:
            alerts.delete()
            incident.delete()
    if incident_ids:
        refresh_pages()
