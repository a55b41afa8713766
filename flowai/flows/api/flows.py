from typing import Any

from flowai.engine.spec import Id, Name, Spec
from flowai.flows import editing
from flowai.flows.api.base import CHANGE, VIEW, BuilderView, find_flow, find_router, list_of, operation, whole
from flowai.flows.checks.findings import Finding
from flowai.flows.drafts import Draft, save_draft
from flowai.flows.models import Flow
from flowai.flows.shapes import Shape
from flowai.flows.workspace import Workspace


class FlowSummary(Shape):
    id: str
    router_id: str
    name: str
    revision: int
    published_version: int | None
    has_draft: bool
    is_outdated: bool


class FlowDetail(FlowSummary):
    definition: dict[str, Any]


class NewFlow(Spec):
    id: Id
    name: Name | None = None
    definition: Draft | None = None


class FlowName(Spec):
    name: Name


class Revision(Spec):
    revision: int


class DraftSave(Revision):
    definition: Draft


class DraftToCheck(Spec):
    definition: Draft | None = None


def summary(flow: Flow) -> FlowSummary:
    return FlowSummary(
        id=flow.id,
        router_id=flow.router_id,
        name=flow.name,
        revision=flow.revision,
        published_version=flow.published.number if flow.published else None,
        has_draft=flow.draft is not None,
        is_outdated=flow.is_outdated,
    )


def _detail(flow: Flow) -> FlowDetail:
    return FlowDetail(**dict(summary(flow)), definition=flow.working_definition)


class FlowsView(BuilderView):
    permission = {"GET": VIEW, "POST": "flows.add_flow"}

    @operation("flows_list", list_of(FlowSummary))
    def get(self, router_id: str) -> Any:
        flows = find_router(router_id).flows.in_use().select_related("published").defer("published__definition")
        return whole(map(summary, flows))

    @operation("flows_create", FlowDetail, takes=NewFlow, code=201)
    def post(self, router_id: str, body: NewFlow) -> FlowDetail:
        """Makes a flow that has only a draft."""
        definition = body.definition.model_dump() if body.definition else None
        return _detail(editing.create_flow(find_router(router_id), body.id, body.name or body.id, definition))


class FlowView(BuilderView):
    permission = {"GET": VIEW, "PATCH": CHANGE, "DELETE": "flows.delete_flow"}

    @operation("flows_read", FlowDetail)
    def get(self, flow_id: str) -> FlowDetail:
        """`definition` is the draft, or the published version where there is none."""
        return _detail(find_flow(flow_id))

    @operation("flows_rename", FlowSummary, takes=FlowName)
    def patch(self, flow_id: str, body: FlowName) -> FlowSummary:
        """Sessions see the new name from the next version."""
        Flow.objects.in_use().filter(id=flow_id).update(name=body.name)
        return summary(find_flow(flow_id))

    @operation("flows_delete")
    def delete(self, flow_id: str) -> None:
        """Withdraws the flow and drops its draft. Sessions that are in it go on."""
        editing.withdraw_flow(find_flow(flow_id))


class DraftView(BuilderView):
    permission = CHANGE

    @operation("drafts_save", FlowSummary, takes=DraftSave)
    def put(self, flow_id: str, body: DraftSave) -> FlowSummary:
        """`revision` is the one last read. If the flow has changed since, the answer is 409 `stale`."""
        return summary(save_draft(find_flow(flow_id).id, body.revision, body.definition.model_dump()))

    @operation("drafts_discard", FlowDetail, query=Revision)
    def delete(self, flow_id: str, query: Revision) -> FlowDetail:
        return _detail(save_draft(find_flow(flow_id).id, query.revision, None))


class ChecksView(BuilderView):
    permission = VIEW

    @operation("flows_check", list_of(Finding), takes=DraftToCheck)
    def post(self, flow_id: str, body: DraftToCheck) -> Any:
        """The errors and warnings of `definition`, or of the stored draft. It saves nothing."""
        workspace = Workspace(find_flow(flow_id).router)
        if body.definition:
            workspace.written[flow_id] = body.definition.model_dump()
        return whole(workspace.findings([flow_id]))
