import itertools
from typing import get_args
from urllib.parse import unquote

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from flowai.engine.definition import Rule
from flowai.engine.limits import DAY_MS, MAX_BLOCKS_PER_RUN
from flowai.engine.session import Session
from flowai.engine.trace import Visited
from flowai.engine.values.comparisons import Comparison
from tests.engine.stage import Stage, plain
from tests.engine.values.strategies import seeded

BLOCK_IDS = "abcd"
TEMPLATES = ["", "a", "1", "{{input}}", "{{x}}", "{{x.0}}", "{{session.sessionHistory}}", "{{errorVariable}}", "[1,2]"]
TEXTS = ["", "a", "1", "{{x}}", "[1e999999999999999999999]", '["a", "b"]', "é\0\n", "10/10/10", "[" * 5000]
SECTIONS = {
    "agents": [{"id": "helper"}],
    "endpoints": [{"id": "known", "url": "https://erp.example/{{params.n}}"}],
    "tools": [{"id": "known", "source": "x", "parameters": {"properties": {"n": {"type": "number"}}}}],
}


class Author:
    """Makes valid flows and events. Drawing them from one seeded generator is far quicker than nested strategies."""

    def __init__(self, random):
        self.random = random

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, make, most=2):
        return [make() for _ in range(self.random.randint(0, most))]

    def maybe(self, **fields):
        return {name: value for name, value in fields.items() if self.random.random() < 0.5}

    def template(self):
        return self.pick(*TEMPLATES)

    def condition(self):
        comparison = self.pick(*get_args(Comparison))
        return {"source": self.template(), "comparison": comparison, "values": [self.pick("a", "1", "{{x}}")]}

    def branch(self):
        return {"conditions": self.some(self.condition), "blockId": self.pick(*BLOCK_IDS)}

    def target(self):
        return {"flowId": self.pick("main", "sub", "sub", "gone")} | self.maybe(blockId=self.pick(*BLOCK_IDS, "gone"))

    def action(self):
        handling = self.maybe(blocking=False, errorHandoff=False, errorVariable="x", errorMessage=self.template())
        name, arguments = self.pick("known", "known", "gone"), {"n": self.template()}
        return self.maybe(conditions=self.some(self.condition)) | self.pick(
            {"type": "setContextVariable", "variable": "x", "value": self.template() + self.template()},
            {"type": "setContactContext", "key": "k", "value": [self.template()]},
            {"type": "setContact", "name": self.template()},
            {"type": "trackEvent", "category": self.template()},
            {"type": "executeScript", "source": "x"} | handling,
            {"type": "httpCall", "url": "{{x}}", "headers": arguments, "saveResponseAs": "x"} | handling,
            {"type": "callEndpoint", "endpointId": name, "params": arguments} | handling,
            {"type": "executeTool", "toolId": name, "arguments": arguments, "saveResultAs": "x"} | handling,
            {"type": "redirectToBot"} | self.target() | self.maybe(executeOnEntry=False),
            {"type": "returnToFlow"},
        )

    def content(self):
        return self.pick(
            {"type": "text", "text": self.template()},
            {"type": "choice", "optionsFrom": {"source": self.pick("[1,2]", "[]", "{{x}}")}},
            {"type": "image", "url": self.template()},
            {"type": "link", "url": self.template()},
            {"type": "location", "latitude": self.pick(1, "{{input}}"), "longitude": 0},
            {"type": "template", "name": "t", "parameters": [self.template()]},
            {"type": "typing"},
        )

    def block(self, block_id):
        validation = {"rule": self.pick(*get_args(Rule)), "pattern": "a", "maxAttempts": 2}
        asks = {"input": self.maybe(saveInputAs="x", timeoutMs=self.pick(3_600_000, 2 * DAY_MS), validation=validation)}
        kinds = {"type": "humanAttendance"}, {"type": "endAttendance"}, {"type": "agent", "agentId": "helper"}
        return {
            "id": block_id,
            "content": [*self.some(self.content), {"type": "choice", "options": [{"id": "a"}]}],
            **self.pick({}, {}, asks, asks, asks, asks, *kinds),
            **self.maybe(
                inputActions=self.some(self.action),
                outputActions=self.some(self.action),
                outputConditions=self.some(self.branch),
                defaultOutput=self.pick(*BLOCK_IDS),
            ),
        }

    def flow(self):
        optional = self.maybe(defaultExceptionBlockId=self.pick(*BLOCK_IDS), globalConditions=self.some(self.branch, 1))
        return {"blocks": list(map(self.block, BLOCK_IDS))} | optional

    def call(self):
        name = self.pick("known", "endAgentSession", "transferToHuman", "transferToAgent")
        return {"role": "tool", "name": name, "arguments": '{"agentId": "helper"}'}

    def event(self):
        return self.pick(
            {"kind": "humanSessionEnded"} | self.maybe(jumpTarget=self.target()),
            {"kind": "agentSessionEnded", "endReason": "completed"} | self.maybe(jumpTarget=self.target()),
            {"kind": "agentReplied", "messages": self.some(self.call)} | self.maybe(answer="a"),
            {"kind": "agentGuarded", "guardrail": "g", "action": self.pick("say", "end", "handoff"), "message": "m"},
            {"kind": "agentFailed", "errorKind": "agentKey", "cause": "refused"},
            {"kind": "unfreeze"},
            {"kind": "unfreeze", "target": self.target()},
            {"kind": "redirect", "target": self.target()} | self.maybe(executeOnEntry=False),
            {"kind": "editVariables", "variables": {"x": self.pick(None, ["a"], *TEXTS)}},
            {"kind": self.pick("timerDue", "endSession", "runCrashed")},
        )

    def disturb(self, stage):
        match self.pick("write", "write", "write", "event", "event", "event", "wait", "publish"):
            case "write":
                kind = self.pick({}, {}, {"type": "image"}, {"choiceId": self.pick("a", "old"), "isTap": True})
                return stage.receive(text=self.pick(*TEXTS), **kind)
            case "event":
                return stage.happen(self.event())
            case "wait":
                return stage.wait(self.pick(1000, 3_600_000))
        stage.publish({self.pick("main", "sub"): self.flow()})
        return []


@settings(seeded, max_examples=150)
@given(st.randoms(use_true_random=True))
def test_any_flow_takes_any_events_and_leaves_a_sound_session(random):
    author = Author(random)
    stage = Stage({"main": author.flow(), "sub": author.flow()}, **SECTIONS)
    stage.services.responses = itertools.cycle([{"body": [1, 2]}, {"status": 500}, {"fails": "slow"}])
    stage.services.script_results = itertools.cycle([{"sets": {"x": ["a"]}, "returns": {"n": 1}}, {"fails": "boom"}])
    for _ in range(25):
        for turn in author.disturb(stage):
            # Each entry can be followed by one return.
            assert sum(isinstance(step, Visited) for step in turn.steps) <= 2 * MAX_BLOCKS_PER_RUN + 2
            errors = [effect for effect in plain(turn.effects) if effect["effect"] == "RecordError"]
            if session := turn.session:
                assert msgspec.json.decode(msgspec.json.encode(session), type=Session) == session
                assert (session.mode == "human") == (session.helpdesk is not None)
                assert (session.mode == "agent") == (session.agent_state is not None)
                assert session.mode == "human" or not session.frozen_by_error
                assert session.mode == "flow" or not session.question
                assert (session.timer_at or 0) <= session.expires_at
            assert [error["errorId"] for error in errors] == ([session.frozen_by_error.id] if errors else [])


@seeded
@given(st.lists(st.sampled_from(["{{", "}}", "secret.key", "input", "said", '"', "\\", "&", "%41", "/", "é"])))
def test_what_a_contact_typed_is_never_substituted_again(pieces):
    typed = "<" + "".join(pieces) + ">"
    options = {"source": "{{all}}", "id": "1", "title": "{{item}}"}
    block = {
        "id": "a",
        "input": {},
        "inputActions": [
            {"type": "setContextVariable", "variable": "said", "value": "{{input}}"},
            {"type": "setContextVariable", "variable": "all", "value": ["{{said}}"]},
            {"type": "setContact", "name": "{{said}}"},
            {"type": "callEndpoint", "endpointId": "e", "params": {"q": "{{said}}"}},
            {"type": "executeScript", "source": "x", "blocking": False},
        ],
        "content": [{"type": "choice", "text": "{{contact.name}}{{errorVariable}}", "optionsFrom": options}],
    }
    endpoint = {"id": "e", "url": "https://erp.example/{{params.q}}", "body": {"q": "{{params.q}}"}}
    stage = Stage({"main": [block]}, endpoints=[endpoint], secrets={"key": "s3cret"})
    stage.services.responses, stage.services.script_results = iter([{}]), iter([{"fails": typed}])
    (turn,) = stage.receive(text=typed)
    (request,), (choice,) = stage.services.requests, turn.said
    assert (choice.text, choice.options[0].title) == (typed * 2, typed)
    assert (unquote(request["url"].rsplit("/", 1)[1]), request["body"]) == (typed, {"q": typed})
