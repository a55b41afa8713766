"""The engine with a fixed clock, counted ids, and scripted answers to its calls."""

import asyncio
import itertools
import json

import msgspec

from flowai.engine import events
from flowai.engine.bot import Bot, Endpoint, RouterSpec, Tool
from flowai.engine.calls import CallFailed, HttpResponse, ScriptResult
from flowai.engine.checks import broken_ids
from flowai.engine.definition import Flow, FlowDefinition
from flowai.engine.session import Helpdesk, Profile, Session
from flowai.engine.starting import Acquaintance, new_session
from flowai.engine.turn import run_turn
from flowai.engine.wording import Phrase

START = 1_799_074_800_000  # Monday 2027-01-04, 15:00 UTC
SESSION_ID = "wa-700-5511987654321"


def plain(value):
    return json.loads(msgspec.json.encode(value))


class ScriptedServices:
    def __init__(self):
        self.clock, self.versions, self._ids = START, {}, itertools.count(1)
        self.responses, self.script_results = iter(()), iter(())
        self.requests, self.contexts = [], []

    def now(self):
        return self.clock

    def new_id(self):
        return f"id-{next(self._ids)}"

    async def flow(self, version_id):
        return self.versions.get(version_id)

    async def http(self, request):
        body = request.body and request.body.decode()
        is_json = body and request.headers.get("Content-Type") == "application/json"
        sent = {"method": request.method, "url": request.url, "headers": request.headers}
        self.requests.append(sent | {"body": json.loads(body) if is_json else body, "timeoutMs": request.timeout_ms})
        response = _unless_failed(next(self.responses), "httpTimeout")
        text = response.get("body", "")
        return HttpResponse(response.get("status", 200), text if isinstance(text, str) else json.dumps(text))

    async def script(self, source, ctx, router_id):
        self.contexts.append(plain(ctx))
        result = _unless_failed(next(self.script_results), "scriptError")
        return ScriptResult(ctx["variables"] | result.get("sets", {}), result.get("returns"))


def _unless_failed(result, kind):
    if "fails" in result:
        raise CallFailed(kind, Phrase("%(text)s", text=result["fails"]), result.get("line"))
    return result


class Stage:
    """One contact and one bot. Between turns the session exists only as JSON."""

    def __init__(self, flows, router=None, secrets=None, endpoints=(), tools=(), agents=(), contact=None):
        self.services, self.stored, self._events = ScriptedServices(), None, itertools.count(1)
        self.bot = Bot(
            router=RouterSpec.model_validate({"id": "shop", "initialFlowId": "main"} | (router or {})),
            flow_versions={},
            endpoints={spec["id"]: Endpoint.model_validate(spec) for spec in endpoints},
            tools={spec["id"]: Tool.model_validate(spec) for spec in tools},
            secrets=secrets or {},
            sections={"agents": agents},
        )
        self.contact = contact or {}
        self.publish(flows)

    def publish(self, flows):
        """A flow's onboarding block defaults to its first, and a flow may be just its list of blocks."""
        for flow_id, written in flows.items():
            written = {"blocks": written} if isinstance(written, list) else written
            written = {"onboardingBlockId": written["blocks"][0]["id"]} | written
            assert [problem.json_path() for problem in broken_ids(written)] == []
            version_id = f"v{len(self.services.versions) + 1}"
            definition = FlowDefinition.model_validate(written)
            self.services.versions[version_id] = Flow(flow_id, flow_id.title(), version_id, definition)
            self.bot.flow_versions[flow_id] = version_id

    @property
    def session(self):
        session = self.stored and msgspec.json.decode(self.stored, type=Session)
        return session if session and self.services.clock <= session.expires_at else None

    def receive(self, **message):
        defaults = {"externalId": "wamid.1", "type": "text", "sentAt": self.services.clock}
        return self.happen({"kind": "messageReceived", "channelId": 1, "sender": {}, "message": defaults | message})

    def happen(self, fields):
        """An event is about the session's present ticket, step and error, unless it names others."""
        session = self.session or (self._new_session() if fields["kind"] == "messageReceived" else None)
        if not session:
            return []
        defaults = {
            "id": f"event-{next(self._events)}",
            "at": self.services.clock,
            "ticketId": session.ticket_id or "none",
            "step": session.agent_state.step if session.agent_state else 0,
            "errorId": session.frozen_by_error.id if session.frozen_by_error else "none",
        }
        turn = asyncio.run(run_turn(self.bot, session, msgspec.convert(defaults | fields, events.Event), self.services))
        self.stored = turn.session and msgspec.json.encode(turn.session)
        return [turn]

    def wait(self, duration_ms):
        turns, until = [], self.services.clock + duration_ms
        while (session := self.session) and session.timer_at and session.timer_at <= until:
            self.services.clock = session.timer_at
            turns += self.happen({"kind": "timerDue"})
        self.services.clock = until
        return turns

    def _new_session(self):
        ticket_id = self.contact.get("openTicket")
        who = Acquaintance(
            contact_id="contact-1",
            chat_id="chat-1",
            name=self.contact.get("name", "Ana"),
            phone="5511987654321",
            profile=Profile(context=self.contact.get("context", {})),
            open_ticket=ticket_id and Helpdesk(ticket_id=ticket_id),
        )
        return new_session(self.bot, SESSION_ID, "whatsapp", 1, who, self.services.clock)
