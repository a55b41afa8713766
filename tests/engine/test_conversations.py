"""Plays each conversation in `conversations/`: a bot (the arguments of `Stage`) and its `steps`.

A step does one thing: `say`, `tap`, `message`, `event`, `wait`, `publish` or `withdraw`. `http` and `scripts` are the
answers to its calls. `hear` is all that is sent, so a step without it expects silence. `session`, `effects`, `requests`
and `ctx` are checked where given, each object on the fields it names; null means absent.
Times are durations ("90s", "23h59m"), and a moment is the time since the conversation began.
"""

import re
from pathlib import Path
from typing import get_args

import pytest

from flowai.engine.actions import ACTIONS
from flowai.engine.definition import Rule
from flowai.engine.events import Event
from flowai.engine.messages import Outbound, Text
from flowai.engine.trace import Acted, Compared
from flowai.engine.values.comparisons import Comparison
from flowai.flows.botfile.reading import read
from tests.engine.stage import START, Stage, plain

APOLOGY = "We ran into a technical problem. Let me get someone to help you."
SHORTHAND = {"APOLOGY": APOLOGY, "TYPING": {"type": "typing", "durationMs": 0}}
UNITS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
MOMENTS = {"at", "sentAt", "messageCreatedAt"}
CONVERSATIONS = {
    f"{file.stem}: {name}": conversation
    for file in sorted(Path(__file__).with_name("conversations").glob("*.yaml"))
    for name, conversation in read(file.read_bytes(), is_json=False).items()
}


def ms(duration):
    total = sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)(ms|[smhd])", duration))
    return -total if duration.startswith("-") else total


def with_moments(fields):
    return {name: START + ms(value) if name in MOMENTS else value for name, value in fields.items()}


def cut(actual, expected):
    """`actual` without the fields that `expected` leaves out. An empty object means an empty one."""
    if isinstance(actual, dict) and isinstance(expected, dict) and expected:
        return {name: cut(actual.get(name), value) for name, value in expected.items()}
    if isinstance(actual, list) and isinstance(expected, list) and len(actual) == len(expected):
        return list(map(cut, actual, expected))
    return actual


def act(stage, step):
    match step:
        case {"say": text}:
            return stage.receive(text=str(text))
        case {"tap": option_id}:
            return stage.receive(type="interactive", text="A button", choiceId=option_id, isTap=True)
        case {"message": fields}:
            return stage.receive(**with_moments(fields))
        case {"event": fields}:
            return stage.happen({"kind": fields} if isinstance(fields, str) else with_moments(fields))
        case {"wait": duration}:
            return stage.wait(ms(duration))
        case {"publish": flows}:
            stage.publish(flows)
        case _:
            del stage.bot.flow_versions[step["withdraw"]]
    return []


def seen_session(stage):
    """With `ttl`, `timer` and `window`: the time left until each is up."""
    if not (session := stage.session):
        return None
    ends = {"ttl": session.expires_at, "timer": session.timer_at, "window": session.meta_window_expires_at}
    return plain(session) | {name: end and end - stage.services.clock for name, end in ends.items()}


def expected_session(fields):
    durations = {"ttl", "timer", "window", "expiryTimeout"}
    return fields and {name: ms(value) if name in durations and value else value for name, value in fields.items()}


def play(conversation):
    stage = Stage(**{key: value for key, value in conversation.items() if key != "steps"})
    services, played = stage.services, []
    for number, step in enumerate(conversation["steps"], 1):
        services.responses, services.script_results = iter(step.get("http", ())), iter(step.get("scripts", ()))
        services.requests, services.contexts = [], []
        turns = act(stage, step)
        actual = {
            "hear": [item.text if isinstance(item, Text) else plain(item) for turn in turns for item in turn.said],
            "session": seen_session(stage),
            "effects": [plain(effect) for turn in turns for effect in turn.effects],
            "requests": services.requests,
            "ctx": services.contexts,
        }
        expected = {key: step[key] for key in actual if key in step}
        assert len(step.keys() - {*expected, "http", "scripts"}) == 1, f"step {number} has a misspelt key"
        expected["hear"] = [SHORTHAND.get(str(item), item) for item in step.get("hear", ())]
        if "session" in step:
            expected["session"] = expected_session(step["session"])
        assert cut(actual, expected) == expected, f"step {number}"
        assert [*services.responses, *services.script_results] == [], f"step {number} left a call unmade"
        played += turns
    return played


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_conversation(name):
    play(CONVERSATIONS[name])


@pytest.fixture(scope="module")
def turns():
    return [turn for conversation in CONVERSATIONS.values() for turn in play(conversation)]


def values_of(field, data):
    if isinstance(data, dict) and isinstance(data.get(field), str):
        yield data[field]
    if isinstance(data, dict | list):
        for child in data.values() if isinstance(data, dict) else data:
            yield from values_of(field, child)


@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_is_run_in_a_conversation(action, turns):
    done = {step.type for turn in turns for step in turn.steps if isinstance(step, Acted) and step.outcome == "done"}
    assert set(get_args(action.model_fields["type"].annotation)) <= done


def test_every_kind_of_message_is_sent(turns):
    assert {type(item) for turn in turns for item in turn.said} == set(get_args(Outbound))


def test_every_comparison_holds_somewhere(turns):
    held = {step.comparison for turn in turns for step in turn.steps if isinstance(step, Compared) and step.holds}
    assert held == set(get_args(Comparison))


def test_every_rule_is_in_a_conversation():
    assert set(values_of("rule", CONVERSATIONS)) == set(get_args(Rule))


def test_every_event_is_in_a_conversation():
    happened = {"messageReceived", *values_of("kind", CONVERSATIONS), *values_of("event", CONVERSATIONS)}
    assert {event.__struct_config__.tag for event in get_args(Event)} <= happened
