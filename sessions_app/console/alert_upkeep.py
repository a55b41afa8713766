from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from sessions_app.alerts import send_all, subscriptions
from sessions_app.console.incidents import QUIET_BEFORE_NEW_INCIDENT
from sessions_app.console.models import Alert, Event, Freeze, Incident

EVENTS_ARE_KEPT = timedelta(days=7)


@transaction.atomic
def announce_resolved() -> None:
    """Not before an incident has been quiet for so long that it cannot open again."""
    is_recent = Q(ended_at=None) | Q(ended_at__gte=timezone.now() - QUIET_BEFORE_NEW_INCIDENT)
    is_stirring = Exists(Freeze.objects.filter(is_recent, incident=OuterRef("pk")))
    incidents = Incident.objects.select_for_update(no_key=True, skip_locked=True)
    over = list(incidents.filter(~is_stirring, is_announced=True, is_over=False))
    incidents.filter(pk__in=[incident.pk for incident in over]).update(is_over=True)
    wanted = subscriptions(incident.router_id for incident in over)
    send_all(
        Alert(
            router_id=incident.router_id,
            kind=Event.INCIDENT_RESOLVED,
            data={"incidentId": incident.pk, "flowId": incident.flow_id, "blockId": incident.block_id},
        )
        for incident in over
        if (incident.router_id, Event.INCIDENT_RESOLVED) in wanted
    )


def drop_old_events() -> None:
    Alert.objects.filter(kind__in=Event.values, due_at=None, created_at__lt=timezone.now() - EVENTS_ARE_KEPT).delete()
