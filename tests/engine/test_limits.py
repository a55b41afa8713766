import pytest

from flowai.engine.limits import MAX_REDIRECT_HISTORY
from tests.engine.stage import Stage, plain

LARGE = "x" * 900_000


def error_kinds(turn):
    return [effect["kind"] for effect in plain(turn.effects) if effect["effect"] == "RecordError"]


def assign(name, value):
    return {"type": "setContextVariable", "variable": name, "value": value}


@pytest.mark.parametrize(("count", "errors"), [(100, []), (101, ["loop"])])
def test_a_run_may_enter_a_hundred_blocks(count, errors):
    blocks = [{"id": n, "defaultOutput": n + 1} for n in range(1, count)]
    (turn,) = Stage({"main": [*blocks, {"id": count, "input": {}}]}).receive(text="hi")
    assert error_kinds(turn) == errors


@pytest.mark.parametrize(
    "block",
    [
        {"content": [{"type": "text", "text": "{{input}}{{input}}"}]},
        {"content": [{"type": "text", "text": "{{input}}"}] * 40},
        {"content": [{"type": "choice", "optionsFrom": {"source": "[1, 2]", "title": "{{input}}"}}]},
        {"content": [{"type": "choice", "optionsFrom": {"source": str(list(range(1001)))}}]},
        {"inputActions": [assign(name, "{{input}}") for name in "abc"]},
        {"inputActions": [{"type": "setContactContext", "key": name, "value": "{{input}}"} for name in "abc"]},
        {"inputActions": [{"type": "trackEvent", "category": "c", "extras": {"all": ["{{input}}"] * 1000}}]},
    ],
    ids=["a text", "many texts", "long options", "many options", "variables", "context", "a JSON value"],
)
def test_what_grows_too_large_freezes(block):
    (turn,) = Stage({"main": [{"id": "a", "input": {}} | block]}).receive(text=LARGE)
    assert error_kinds(turn) == ["tooLarge"]


def test_reading_a_field_of_a_large_response_counts_only_the_field():
    choice = {"type": "choice", "optionsFrom": {"source": "{{input.items}}", "title": "{{input.name}} {{item}}"}}
    stage = Stage({"main": [{"id": "a", "input": {}, "content": [choice]}]})
    (turn,) = stage.receive(text=f'{{"name": "Order", "items": {list(range(1000))}, "rest": "{LARGE}"}}')
    assert turn.said[0].options[-1].title == "Order 999"


def test_redirects_that_never_return_do_not_grow_the_session():
    stage = Stage({"main": [{"id": "a", "input": {}, "outputActions": [{"type": "redirectToBot", "flowId": "main"}]}]})
    for _ in range(MAX_REDIRECT_HISTORY + 10):
        stage.receive(text="again")
    assert len(stage.session.redirect_history) == MAX_REDIRECT_HISTORY


def test_a_retry_after_the_content_was_sent_repeats_none_of_it():
    desk = {"id": "a", "type": "humanAttendance", "content": [{"type": "text", "text": "Wait"}]}
    stage = Stage({"main": [desk | {"tags": ["{{input}}{{input}}"]}]})
    assert error_kinds(*stage.receive(text=LARGE)) == ["tooLarge"]
    stage.publish({"main": [desk]})
    (turn,) = stage.happen({"kind": "unfreeze"})
    assert (turn.said, stage.session.mode, stage.session.frozen_by_error) == ([], "human", None)
