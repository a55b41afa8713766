"""Making, changing and removing routers and their parts one at a time, with no bot file."""

from typing import Any

from django.db.models import F, ProtectedError
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.bot import RouterSpec, Tool
from flowai.engine.errors import missing_endpoint
from flowai.engine.problems import Problem
from flowai.engine.wording import Phrase
from flowai.flows import models
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.loading import router_fields, save_sections
from flowai.flows.botfile.section import Load, reason_to_keep
from flowai.flows.drafts import set_draft
from flowai.flows.mirror import changing
from flowai.flows.models import Flow, Router


def create_router(spec: RouterSpec) -> Router:
    """With a draft of its first flow, and all that a bot file gets without asking, such as a queue."""
    with changing(spec.id):
        router, is_new = Router.objects.get_or_create(id=spec.id, defaults=router_fields(spec))
        if not is_new:
            raise Refused("taken", _('There is already a router "%(id)s".') % {"id": spec.id})
        save_sections(Load(router), {})
        create_flow(router, spec.initial_flow_id, _("Main"))
    return router


def update_router(router: Router, spec: RouterSpec) -> None:
    with changing(router.id):
        if spec.initial_flow_id != router.initial_flow_id:
            # While nothing is published, a draft will do.
            published = router.flows.filter(published__isnull=False)
            if not (published if published.exists() else router.flows.in_use()).filter(id=spec.initial_flow_id):
                raise InvalidBotFile(Problem(("initialFlowId",), Phrase("Publish this flow first.")))
        Router.objects.filter(id=router.id).update(**router_fields(spec))
    router.refresh_from_db()


def delete_router(router: Router) -> None:
    try:
        with changing(router.id):
            Router.objects.filter(id=router.id).delete()
    except ProtectedError:
        raise Refused("inUse", _("This router has had conversations, so it cannot be deleted.")) from None


def create_flow(router: Router, id: str, name: str, definition: dict[str, Any] | None = None) -> Flow:
    """The id of a flow that this router has withdrawn brings it back, with its versions."""
    with changing(router.id):
        flow, _is_new = Flow.objects.select_for_update(no_key=True).get_or_create(id=id, defaults={"router": router})
        if flow.router_id != router.id or flow.published_id or flow.draft is not None:
            raise Refused("taken", _('There is already a flow "%(id)s".') % {"id": id})
        flow.name = name
        set_draft(flow, definition or _first_draft(router.locale))
    return flow


def _first_draft(locale: str) -> dict[str, Any]:
    content = [{"type": "text", "text": Phrase("Hello!").render(locale)}]
    block = {"id": "welcome", "title": _("Welcome"), "content": content, "input": {}}
    return {"onboardingBlockId": "welcome", "blocks": [block]}


def withdraw_flow(flow: Flow) -> None:
    """Its versions stay, for the sessions that are in them."""
    with changing(flow.router_id):
        if Router.objects.filter(id=flow.router_id, initial_flow_id=flow.id).exists():
            raise Refused("inUse", _("Conversations start in this flow. Choose another first flow before deleting it."))
        rows = Flow.objects.filter(id=flow.id)
        rows.update(published=None, draft=None, revision=F("revision") + 1)
        rows.filter(versions=None).delete()


def save_part(router: Router, model: Any, spec: Any) -> None:
    """An endpoint, a tool or a test."""
    with changing(router.id):
        endpoint_id = spec.endpoint_id if isinstance(spec, Tool) else None
        if endpoint_id and not models.Endpoint.objects.filter(router=router, key=endpoint_id).exists():
            raise InvalidBotFile(Problem(("endpointId",), missing_endpoint(endpoint_id).cause))
        model.objects.update_or_create(router=router, key=spec.id, defaults={"spec": spec.as_written()})


def save_secret(router: Router, name: str, value: str) -> None:
    with changing(router.id):
        models.Secret.objects.update_or_create(router=router, key=name, defaults={"value": value})


def delete_part(part: models.RouterPart) -> None:
    with changing(part.router_id):
        if reason := reason_to_keep(part):
            raise Refused("inUse", reason)
        part.delete()
