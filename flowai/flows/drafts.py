"""Unpublished work on a flow. Workers never see it, so it needs no copy in Redis."""

from typing import Annotated, Any

from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field

from flowai.base.errors import Refused
from flowai.flows.models import Flow


class DraftBlock(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str


class Draft(BaseModel):
    """A flow's definition that may still have errors. It needs only blocks with ids."""

    model_config = ConfigDict(extra="allow")

    blocks: Annotated[list[DraftBlock], Field(max_length=10_000)]


def refuse_if_stale(flow: Flow, revision: int) -> None:
    if flow.revision != revision:
        raise Refused("stale", _('"%(flow)s" has been changed by someone else since you opened it.') % {"flow": flow})


@transaction.atomic
def save_draft(flow_id: str, revision: int, written: dict[str, Any] | None) -> Flow:
    """None discards the draft."""
    flow = Flow.objects.select_for_update(no_key=True).get(id=flow_id)
    refuse_if_stale(flow, revision)
    if written is None and not flow.published:
        raise Refused("neverPublished", _("This flow has no published version to go back to."))
    set_draft(flow, written)
    return flow


def set_draft(flow: Flow, written: dict[str, Any] | None) -> None:
    """Call it with the flow's row locked."""
    if flow.draft is None:
        flow.draft_base_id = flow.published_id
    flow.draft = None if flow.published and written == flow.published.definition else written
    flow.revision += 1
    flow.save()
