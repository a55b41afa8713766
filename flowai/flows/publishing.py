from typing import Any

from django.db.models import Max

from flowai.engine.definition import FlowDefinition
from flowai.flows.models import Flow, FlowVersion


def publish(flow: Flow, name: str, definition: FlowDefinition, user: Any = None) -> FlowVersion | None:
    """Makes a new version, unless the published one is the same. Call it inside `changing(router)`."""
    written = definition.as_written()
    if flow.published and (flow.published.name, flow.published.definition) == (name, written):
        return None
    number = (flow.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    flow.name = name
    flow.published = flow.versions.create(number=number, name=name, definition=written, published_by=user)
    flow.save()
    return flow.published
