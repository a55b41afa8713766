"""Making versions. Everything here is called inside `changing(router)`, with the flow's row locked."""

from typing import Any

from django.db.models import Max

from flowai.engine.definition import FlowDefinition
from flowai.flows.models import Flow, FlowVersion


def publish(flow: Flow, name: str, definition: FlowDefinition, user: Any = None) -> FlowVersion | None:
    """Makes a new version, unless the published one is the same. A draft is left as it is."""
    written, made = definition.as_written(), None
    if not flow.published or (flow.published.name, flow.published.definition) != (name, written):
        number = (flow.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        made = flow.published = flow.versions.create(number=number, name=name, definition=written, published_by=user)
        # With no draft, an open editor is showing the version that this replaces.
        flow.revision += flow.draft is None
    flow.name = name
    flow.save()
    return made
