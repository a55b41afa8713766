from datetime import datetime
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from pydantic import Field

from flowai.engine.spec import Id, Spec
from flowai.flows import releasing
from flowai.flows.api.base import VIEW, BuilderView, find_flow, find_router, list_of, operation, whole
from flowai.flows.api.flows import FlowSummary, summary
from flowai.flows.checks.findings import Finding
from flowai.flows.diffs import Diff, diff
from flowai.flows.models import FlowVersion
from flowai.flows.rehearsal.testing import Verdict, run_tests
from flowai.flows.shapes import Shape
from flowai.flows.workspace import Workspace, stored_tests

PUBLISH = "flows.add_flowversion"


class VersionSummary(Shape):
    flow_id: str
    number: int
    published_at: datetime
    published_by: str | None


class VersionDetail(VersionSummary):
    definition: dict[str, Any]


class Compared(Spec):
    before: int | None = None
    after: int | None = None


class Drafted(Spec):
    """Which flows' drafts take part. By default, all."""

    flows: list[Id] | None = None


class Override(Spec):
    override_tests: bool = False


class Publication(Override):
    revisions: Annotated[dict[Id, int], Field(min_length=1)]
    overwrite: bool = False


class ReviewedFlow(FlowSummary):
    diff: Diff


class Review(Shape):
    flows: list[ReviewedFlow]
    findings: list[Finding]
    tests: list[Verdict] | None


def _summary(version: FlowVersion) -> VersionSummary:
    return VersionSummary(
        flow_id=version.flow_id,
        number=version.number,
        published_at=version.published_at,
        published_by=version.published_by.get_username() if version.published_by else None,
    )


def _find(flow_id: str, number: int) -> FlowVersion:
    return get_object_or_404(FlowVersion, flow=flow_id, number=number)


class VersionsView(BuilderView):
    permission, ordering = VIEW, "-number"

    @operation("versions_list", list_of(VersionSummary))
    def get(self, flow_id: str) -> Any:
        return self.page(find_flow(flow_id).versions.select_related("published_by").defer("definition"), _summary)


class VersionView(BuilderView):
    permission = VIEW

    @operation("versions_read", VersionDetail)
    def get(self, flow_id: str, number: int) -> VersionDetail:
        version = _find(flow_id, number)
        return VersionDetail(**dict(_summary(version)), definition=version.definition)


class DiffView(BuilderView):
    permission = VIEW

    @operation("versions_diff", Diff, query=Compared)
    def get(self, flow_id: str, query: Compared) -> Diff:
        """From the version `before` (by default the published one) to the version `after` (by default the draft)."""
        flow = find_flow(flow_id)
        before = flow.published if query.before is None else _find(flow_id, query.before)
        after = flow.working_definition if query.after is None else _find(flow_id, query.after).definition
        return diff(before.definition if before else None, after)


class RollbackView(BuilderView):
    permission = PUBLISH

    @operation("versions_roll_back", list_of(VersionSummary), takes=Override)
    def post(self, flow_id: str, number: int, body: Override) -> Any:
        """Publishes a copy of this version. A draft is left as it is."""
        return whole(map(_summary, releasing.roll_back(_find(flow_id, number), self.request.user, body.override_tests)))


class ReviewView(BuilderView):
    permission = VIEW

    @operation("routers_review", Review, takes=Drafted)
    def post(self, router_id: str, body: Drafted) -> Review:
        """What publishing would change, its errors and warnings, and its tests, which are null while it has errors."""
        workspace = Workspace(find_router(router_id), body.flows)
        findings = workspace.findings(workspace.written)
        has_errors = any(finding.severity == "error" for finding in findings)
        return Review(
            flows=[
                ReviewedFlow(
                    **dict(summary(flow)),
                    diff=diff(flow.published.definition if flow.published else None, flow.working_definition),
                )
                for flow in workspace.drafted
            ],
            findings=findings,
            tests=None if has_errors else run_tests(workspace.cast(), stored_tests(workspace.router)),
        )


class PublishView(BuilderView):
    permission = PUBLISH

    @operation("routers_publish", list_of(VersionSummary), takes=Publication)
    def post(self, router_id: str, body: Publication) -> Any:
        """Publishes the drafts that `revisions` names, all or nothing.

        409 `stale` if one has changed since that revision; `outdated` if a version was published after one began,
        unless `overwrite`; `testsFailed`, unless `overrideTests`.
        """
        router, user = find_router(router_id), self.request.user
        return whole(
            map(_summary, releasing.publish_drafts(router, body.revisions, user, body.override_tests, body.overwrite))
        )
