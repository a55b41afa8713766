"""A builder who may not see a chat is told where its conversation went, and nothing that anyone said."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.http import Http404
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from pydantic import Field

from flowai.engine.spec import Spec
from flowai.flows import editing, models
from flowai.flows.api.base import VIEW, BuilderView, find_flow, find_router, list_of, operation, parsed
from flowai.flows.api.versions import Drafted
from flowai.flows.rehearsal.cast import published_cast
from flowai.flows.rehearsal.script import FlowTest
from flowai.flows.shapes import Shape
from flowai.flows.workspace import Workspace
from sessions_app.access import of_visible_chats, visible_chats
from sessions_app.models import RunTrace
from sessions_app.replay.live import census
from sessions_app.replay.partings import Kind, Place
from sessions_app.replay.recordings import openings, recordings
from sessions_app.replay.replaying import Replayed, as_test, replay
from sessions_app.replay.traffic import Traffic, traffic

MAX_CONVERSATIONS = 5_000
_EXAMPLES = 5


class ReplayRequest(Drafted):
    count: Annotated[int, Field(ge=1, le=MAX_CONVERSATIONS)] = 200


class BlockPlace(Shape):
    flow_id: str
    block_id: str


class ReplayExample(Shape):
    conversation_id: int
    started_at: datetime
    step: int
    before: list[str]
    after: list[str]
    error: str | None
    script: dict[str, Any]


class Difference(Shape):
    kind: Kind
    is_new: bool
    place: BlockPlace | None
    went: BlockPlace | None
    goes: BlockPlace | None
    conversation_ids: list[int] = []
    examples: list[ReplayExample] = []


class ReplayReport(Shape):
    replayed: int
    unchanged: int
    inexact: int
    differences: list[Difference]


class LiveSessions(Shape):
    total: int
    by_flow: dict[str, int]
    is_estimate: bool


class Period(Spec):
    hours: Annotated[int, Field(ge=1, le=24 * 366)] | None = None


class OfChat(Spec):
    chat_id: UUID | None = None


class RealConversation(Shape):
    id: int
    chat_id: UUID
    contact: str
    started_at: datetime


def _place(place: Place | None) -> BlockPlace | None:
    return BlockPlace(flow_id=place[0], block_id=place[1]) if place else None


def _example(replayed: Replayed, step: int) -> ReplayExample:
    after, script = replayed.after[step], replayed.script or replayed.recording.script
    return ReplayExample(
        conversation_id=replayed.recording.id,
        started_at=script.start_at,
        step=step,
        before=replayed.before[step].replies,
        after=after.replies,
        error=after.error.message if after.error else None,
        script=script.as_written(),
    )


def _differences(results: list[Replayed], user: Any) -> list[Difference]:
    chats = visible_chats(user).filter(id__in={result.recording.chat_id for result in results if result.parting})
    visible = set(map(str, chats.values_list("id", flat=True)))
    found: dict[Any, Difference] = {}
    for result in results:
        if parting := result.parting:
            places = {"place": _place(parting.place), "went": _place(parting.went), "goes": _place(parting.goes)}
            key = parting.kind, result.is_new, parting.place, parting.went, parting.goes
            difference = found.setdefault(key, Difference(kind=parting.kind, is_new=result.is_new, **places))
            difference.conversation_ids.append(result.recording.id)
            if result.recording.chat_id in visible and len(difference.examples) < _EXAMPLES:
                difference.examples.append(_example(result, parting.step))
    return sorted(found.values(), key=lambda it: (not it.is_new, it.kind != "freezes", -len(it.conversation_ids)))


class ReplayView(BuilderView):
    permission = VIEW

    @operation("routers_replay", ReplayReport, takes=ReplayRequest)
    def post(self, router_id: str, body: ReplayRequest) -> ReplayReport:
        """Plays the last `count` real conversations on the drafts, with their recorded HTTP answers."""
        router = find_router(router_id)
        drafts = Workspace(router, body.flows).cast()
        results = replay(recordings(openings(router.id)[: body.count]), published_cast(router), drafts)
        return ReplayReport(
            replayed=len(results),
            unchanged=sum(result.parting is None for result in results),
            inexact=sum(not result.is_exact for result in results),
            differences=_differences(results, self.request.user),
        )


class LiveSessionsView(BuilderView):
    permission = VIEW

    @operation("routers_live_sessions", LiveSessions)
    def get(self, router_id: str) -> LiveSessions:
        """For each flow, how many sessions would stay on their version if it were published now."""
        live = census(find_router(router_id).id)
        by_flow = live.count_by(lambda session: session.pinned_flows)
        return LiveSessions(total=live.total, by_flow=by_flow, is_estimate=live.is_estimate)


class TrafficView(BuilderView):
    permission = VIEW

    @operation("flows_traffic", Traffic, query=Period)
    def get(self, flow_id: str, query: Period) -> Traffic:
        """Counts by block and edge: of all versions over the last `hours`, or else of the published version."""
        return traffic(find_flow(flow_id), query.hours)


class ConversationsView(BuilderView):
    permission, ordering = VIEW, "-position"

    @operation("conversations_list", list_of(RealConversation), query=OfChat)
    def get(self, router_id: str, query: OfChat) -> Any:
        """The router's conversations in the chats that you may see, newest first."""

        def show(start: RunTrace) -> RealConversation:
            contact = str(start.chat.contact)
            return RealConversation(id=start.pk, chat_id=start.chat_id, contact=contact, started_at=start.created_at)

        starts = of_visible_chats(openings(find_router(router_id).id), self.request.user)
        starts = starts.filter(chat=query.chat_id) if query.chat_id else starts
        return self.page(starts.select_related("chat__contact").defer("steps", "opening"), show)


class ConversationTestView(BuilderView):
    permission = "flows.change_flowtest"

    @operation("conversations_save_as_test", FlowTest, code=201)
    def post(self, router_id: str, id: int) -> Any:
        """Saves a test that expects the conversation to go as it did. The test holds what the contact wrote."""
        router = find_router(router_id)
        found = recordings(of_visible_chats(openings(router.id), self.request.user).filter(position=id))
        if not found:
            raise Http404
        moment = date_format(localtime(found[0].script.start_at), "SHORT_DATETIME_FORMAT")
        name = _("Conversation of %(moment)s") % {"moment": moment}
        test = parsed(FlowTest, {"id": f"conversation-{id}", "name": name} | as_test(found[0], published_cast(router)))
        editing.save_part(router, models.FlowTest, test)
        return test.as_written()
