import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from flowai.engine.bot import Tool
from flowai.engine.checks import broken_ids, warnings
from flowai.engine.definition import FlowDefinition
from flowai.engine.problems import problems_in
from tests.engine.values.strategies import seeded


def flow(*others, **first):
    return {"onboardingBlockId": "a", "blocks": [{"id": "a"} | first, *others]}


def reported(problems):
    return {problem.json_path(): str(problem.cause) for problem in problems}


def refusals(written):
    problems = list(broken_ids(written))
    try:
        FlowDefinition.model_validate(written)
    except ValidationError as error:
        problems += problems_in(error)
    return reported(problems)


def warned(written):
    problems = list(warnings(FlowDefinition.model_validate(written), {"sub": {"s"}}, lambda _, id: id == "known"))
    assert all(problem.is_warning for problem in problems)
    return reported(problems)


@pytest.mark.parametrize(
    ("block", "path", "cause"),
    [
        ({"defaultOutput": "gone"}, "defaultOutput", 'no block "gone"'),
        ({"defaultOutput": 0}, "defaultOutput", 'no block "0"'),
        ({"outputConditions": [{"blockId": "gone"}]}, "outputConditions[0].blockId", "no block"),
        ({"colour": "red"}, "colour", "no such field"),
        ({"type": "menu"}, "type", "standard, humanAttendance, agent, endAttendance"),
        ({"type": "agent"}, "agentId", "required"),
        ({"type": "endAttendance", "input": {}}, "input", "no such field"),
        ({"title": []}, "title", "must be text"),
        ({"content": "Hi"}, "content", "must be a list"),
        ({"content": [{"type": "choice"}]}, "content[0].options", "needs options"),
        ({"content": [{"type": "choice", "options": [{"id": 1}, {"id": "1"}]}]}, "content[0].options[1].id", "once"),
        ({"content": [{"type": "location", "latitude": [], "longitude": 0}]}, "content[0].latitude", "a template"),
        ({"input": True}, "input", "must be an object"),
        ({"input": {"timeoutMs": 0}}, "input.timeoutMs", "greater than 0"),
        ({"input": {"timeoutMs": "soon"}}, "input.timeoutMs", "whole number"),
        ({"input": {"saveInputAs": ""}}, "input.saveInputAs", "cannot be empty"),
        ({"input": {"validation": {"rule": "regex"}}}, "input.validation.pattern", "needs a pattern"),
        ({"input": {"validation": {"rule": "regex", "pattern": "("}}}, "input.validation.pattern", "regular"),
        ({"input": {"validation": {"rule": "choice"}}}, "input.validation.rule", "needs a choice"),
        ({"inputActions": [{"type": "httpCall"}]}, "inputActions[0].url", "required"),
        ({"inputActions": [{"type": "returnToFlow", "blocking": False}]}, "inputActions[0].blocking", "no such"),
        ({"outputActions": [{"type": "returnToFlow", "id": "x"}] * 2}, "outputActions[1].id", "more than once"),
        (
            {"outputConditions": [{"blockId": "a", "conditions": [{"comparison": "equals"}]}]},
            "outputConditions[0].conditions[0].values",
            "at least one value",
        ),
        (
            {"outputConditions": [{"blockId": "a", "conditions": [{"comparison": "matches", "values": ["a", "*"]}]}]},
            "outputConditions[0].conditions[0].values[1]",
            "regular expression",
        ),
    ],
)
def test_a_mistake_is_reported_once_with_its_path(block, path, cause):
    ((found_path, found_cause),) = refusals(flow(**block)).items()
    assert found_path == f"blocks[0].{path}"
    assert cause in found_cause


def test_one_mistake_does_not_hide_another():
    written = flow({"id": "a"}, {"id": "checkout", "colour": "red"}, defaultOutput="chekout")
    found = refusals(written | {"defaultExceptionBlockId": "x", "globalConditions": [{"blockId": "y"}]})
    assert found.keys() == {
        "defaultExceptionBlockId",
        "globalConditions[0].blockId",
        "blocks[0].defaultOutput",
        "blocks[1].id",
        "blocks[2].colour",
    }
    assert found["blocks[0].defaultOutput"].endswith('Did you mean "checkout"?')


KEYS = st.sampled_from(["id", "type", "blocks", "content", "options", "input", "inputActions", "outputConditions"])
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1.5, "", "a", "choice", "httpCall"]),
    lambda value: st.lists(value, max_size=2) | st.dictionaries(KEYS, value, max_size=3),
    max_leaves=6,
)


@seeded
@given(st.dictionaries(KEYS, JSON, max_size=3))
def test_any_json_in_a_block_is_judged_without_a_crash(fields):
    assert "blocks[0].colour" in refusals(flow(**fields | {"type": "standard", "colour": "red"}))


def test_references_outside_the_flow_are_warnings():
    actions = [
        {"type": "redirectToBot", "flowId": "sub", "blockId": "s"},
        {"type": "redirectToBot", "flowId": "gone"},
        {"type": "redirectToBot", "flowId": "sub", "blockId": "gone"},
        {"type": "callEndpoint", "endpointId": "gone"},
        {"type": "executeTool", "toolId": "gone"},
        {"type": "executeTool", "toolId": "known"},
    ]
    agent, desk = (
        {"id": "b", "type": "agent", "agentId": "gone"},
        {"id": "c", "type": "humanAttendance", "queueId": "q"},
    )
    assert list(warned(flow(agent, desk, inputActions=actions))) == [
        "blocks[0].inputActions[1].flowId",
        "blocks[0].inputActions[2].blockId",
        "blocks[0].inputActions[3].endpointId",
        "blocks[0].inputActions[4].toolId",
        "blocks[1].agentId",
        "blocks[2].queueId",
    ]


def test_a_cycle_with_no_stop_is_a_warning():
    assert warned(flow({"id": "b"}, defaultOutput="b")) == {
        "blocks[0]": "These blocks can loop with no stop: a → b → a."
    }


@pytest.mark.parametrize(
    "written",
    [
        flow({"id": "b", "input": {}}, defaultOutput="b"),
        flow({"id": "b", "input": {}}, outputConditions=[{"blockId": "b"}]),
        flow(outputActions=[{"type": "returnToFlow"}]),
    ],
)
def test_a_cycle_that_stops_or_cannot_be_taken_is_no_warning(written):
    assert warned(written) == {}


@pytest.mark.parametrize(
    ("tool", "path"),
    [
        ({}, "$"),
        ({"source": "x", "endpointId": "e"}, "$"),
        ({"source": "x", "parameters": {"type": "text"}}, "parameters.type"),
        ({"source": "x", "parameters": {"properties": {"a": {"pattern": "(?=a)"}}}}, "parameters.properties.a.pattern"),
    ],
)
def test_a_broken_tool_is_refused(tool, path):
    with pytest.raises(ValidationError) as caught:
        Tool.model_validate({"id": "t"} | tool)
    assert list(reported(problems_in(caught.value))) == [path]
