from typing import Any

from flowai.engine.bot import RouterSpec
from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows import editing
from flowai.flows.api.base import VIEW, BuilderView, find_router, list_of, operation
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.exporting import export_router
from flowai.flows.models import Router
from flowai.flows.references import References, references
from flowai.flows.workspace import Workspace


def require_same_id(spec: Any, id: str) -> None:
    if spec.id != id:
        raise InvalidBotFile(Problem(("id",), Phrase("This must be the id that is in the URL.")))


class RoutersView(BuilderView):
    permission = {"GET": "flows.view_router", "POST": "flows.add_router"}

    @operation("routers_list", list_of(RouterSpec))
    def get(self) -> Any:
        return self.page(Router.objects.all(), export_router)

    @operation("routers_create", RouterSpec, takes=RouterSpec, code=201)
    def post(self, body: RouterSpec) -> Any:
        """Makes a router, and a draft of the flow that `initialFlowId` names."""
        return export_router(editing.create_router(body))


class RouterView(BuilderView):
    permission = {"GET": "flows.view_router", "PUT": "flows.change_router", "DELETE": "flows.delete_router"}

    @operation("routers_read", RouterSpec)
    def get(self, router_id: str) -> Any:
        return export_router(find_router(router_id))

    @operation("routers_update", RouterSpec, takes=RouterSpec)
    def put(self, router_id: str, body: RouterSpec) -> Any:
        require_same_id(body, router_id)
        editing.update_router(router := find_router(router_id), body)
        return export_router(router)

    @operation("routers_delete")
    def delete(self, router_id: str) -> None:
        """Only a router that has had no conversation can be deleted."""
        editing.delete_router(find_router(router_id))


class ReferencesView(BuilderView):
    permission = VIEW

    @operation("routers_references", References)
    def get(self, router_id: str) -> References:
        """All that the router's flows can name, drafts included."""
        return references(Workspace(find_router(router_id)))
