"""What the filters of the board and of the reports offer."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from flowai.flows.models import Router
from helpdesk.models import Attendant, Queue
from helpdesk.models.people import name_of


def names_of(user_ids: Iterable[Any]) -> dict[int, str]:
    """In alphabetical order."""
    names = {user.pk: name_of(user) for user in User.objects.filter(pk__in=user_ids)}
    return dict(sorted(names.items(), key=lambda item: item[1].casefold()))


def filter_choices() -> dict[str, Any]:
    return {
        "routers": list(Router.objects.values("id", "name", "timezone")),
        "queues": [
            {"id": queue.key, "routerId": queue.router_id, "name": queue.name, "tags": queue.tags}
            for queue in Queue.objects.order_by("name")
        ],
        "attendants": [{"id": id, "name": name} for id, name in names_of(Attendant.objects.values("pk")).items()],
    }
