"""Publishing from the builder, and what stands in its way."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.definition import FlowDefinition
from flowai.flows.drafts import refuse_if_stale, set_draft
from flowai.flows.mirror import changing
from flowai.flows.models import Flow, FlowVersion, Router
from flowai.flows.publishing import publish
from flowai.flows.rehearsal.cast import Cast, published_cast
from flowai.flows.rehearsal.testing import run_tests
from flowai.flows.workspace import Workspace, stored_tests


def publish_drafts(
    router: Router, revisions: Mapping[str, int], user: Any, override_tests: bool = False, overwrite: bool = False
) -> list[FlowVersion]:
    """All or nothing. `revisions` names each flow with the revision that was reviewed."""
    with changing(router.id):
        flows = router.flows.select_for_update(no_key=True).filter(draft__isnull=False).in_bulk(list(revisions))
        for id, revision in revisions.items():
            if id not in flows:
                raise Refused("noDraft", _('This router has no draft of "%(flow)s".') % {"flow": id})
            refuse_if_stale(flows[id], revision)
            if flows[id].is_outdated and not overwrite:
                message = _('Another version of "%(flow)s" was published after this draft began.')
                raise Refused("outdated", message % {"flow": flows[id]})
        cast = Workspace(router, flows).cast()
        if not override_tests:
            _require_passing_tests(router, cast)
        versions = [publish(flow, flow.name, cast.flows[flow.id].definition, user) for flow in flows.values()]
        for flow in flows.values():
            set_draft(flow, None)
    return list(filter(None, versions))


def roll_back(version: FlowVersion, user: Any, override_tests: bool = False) -> list[FlowVersion]:
    """Publishes a copy of an earlier version."""
    router = version.flow.router
    with changing(router.id):
        flow = Flow.objects.select_for_update(no_key=True).get(id=version.flow_id)
        made = publish(flow, flow.name, FlowDefinition.model_validate(version.definition), user)
        if not override_tests:
            _require_passing_tests(router, published_cast(router))
    return [made] if made else []


def _require_passing_tests(router: Router, cast: Cast) -> None:
    if failed := [verdict.name for verdict in run_tests(cast, stored_tests(router)) if verdict.failure]:
        raise Refused("testsFailed", _("These tests fail: %(names)s.") % {"names": ", ".join(failed[:20])})
