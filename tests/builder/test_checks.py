import pytest

from flowai.flows.botfile.validation import validate
from flowai.flows.checks.findings import file_warnings
from flowai.flows.rehearsal.cast import cast_of_file
from tests.builder.conftest import NAMING, when
from tests.support.bots import bot_file, definition, question, step

RETURN = {"type": "returnToFlow"}


def redirect(flow_id, **fields):
    return {"type": "redirectToBot", "flowId": flow_id} | fields


def script(source):
    return {"type": "executeScript", "source": source}


def choice(count, title="Option"):
    return {"type": "choice", "text": "Pick", "options": [{"id": n, "title": f"{title} {n}"} for n in range(count)]}


def warnings(main, **parts):
    file = validate(bot_file(main, **parts))
    found = file_warnings(file, cast_of_file(file))
    return {problem.json_path().removeprefix("flows[0].definition."): str(problem.cause) for problem in found}


@pytest.mark.parametrize(
    ("blocks", "path", "cause"),
    [
        ([question("a"), step("b", then="c"), question("c", then="a")], "blocks[1]", "No path leads"),
        ([step("a", then="b"), step("b", then="a")], "blocks[", "loop with no stop"),
        ([question("a", "Hi {{nmae}}")], "blocks[0].content[0].text", "{{nmae}} is read here"),
        ([question("a", "{{config.shop}}")], "blocks[0].content[0].text", "{{config.shop}} is read here"),
        ([step("a", inputActions=[RETURN])], "blocks[0].inputActions[0]", "nowhere to return"),
        ([step("a", inputActions=[redirect("x")])], "blocks[0].inputActions[0].flowId", 'no published flow "x"'),
        ([step("a", type="humanAttendance", queueId="x")], "blocks[0].queueId", 'no queue "x"'),
        ([question("a", inputActions=[script("let a;\nlet b c")])], "blocks[0].inputActions[0].source", "line 2"),
        ([question("a", content=[choice(11)])], "blocks[0].content[0]", "numbered text"),
        (
            [question("a", then=None, content=[choice(2)], outputConditions=[when("0", "a")])],
            "blocks[0]",
            '"Option 1" leads to no block',
        ),
        ([question("a", "word " * 1000)], "blocks[0].content[0]", "split this into 2"),
    ],
)
def test_each_warning_is_pinned_to_its_place(blocks, path, cause):
    assert any(at.startswith(path) and cause in message for at, message in warnings(definition(*blocks)).items())


def test_a_sound_bot_has_no_warning():
    saving = [script("ctx.variables.total = 1; Object.assign(ctx.variables, {tax: 2}); return")]
    main = definition(
        step("a", then="b", inputActions=[*saving, redirect("other", blockId="side")]),
        question("b", "{{total}} {{tax}} {{name.first}} {{contact.name}} {{config.shop}}", "c"),
        question("c", content=[choice(3, "{{session.previousBlock.name}}")]),
    )
    other = NAMING | {"blocks": [*NAMING["blocks"], step("side", inputActions=[RETURN])]}
    assert warnings(main, flows={"other": other}, router={"config": {"shop": "S"}}) == {}


def test_a_tool_that_does_not_compile_is_pinned_to_the_block_that_runs_it():
    flow = definition(question("a", inputActions=[{"type": "executeTool", "toolId": "t"}]))
    assert list(warnings(flow, tools=[{"id": "t", "source": "return {"}])) == ["blocks[0].inputActions[0].toolId"]


def test_only_the_routers_own_channels_degrade():
    assert warnings(definition(question("a", content=[choice(11)])), channels=[{"type": "webchat", "id": "w"}]) == {}


def chain(length, **fields):
    flows = {
        f"f{n}": definition(step("a", inputActions=[redirect(f"f{n + 1}", **fields)], input={})) for n in range(length)
    }
    flows[f"f{length}"] = definition(question("a"))
    return warnings(flows.pop("f0"), flows=flows)


def test_a_chain_is_reported_only_if_it_must_pass_five_hops():
    assert list(chain(6)) == ["blocks[0].inputActions[0]"]
    assert chain(5) == chain(6, executeOnEntry=False) == chain(6, conditions=when("x", "")["conditions"]) == {}


def test_hops_add_up_across_returns():
    calls = [step(f"s{n}", then=f"s{n + 1}", inputActions=[redirect("sub")]) for n in range(6)]
    found = warnings(definition(*calls, question("s6")), flows={"sub": definition(step("r", inputActions=[RETURN]))})
    assert list(found) == ["blocks[0].inputActions[0]"]


def test_an_error_does_not_hide_the_warnings_and_checking_saves_nothing(idle_site):
    idle_site.load(NAMING)
    flow = definition(question("a", "{{unset}}"), step("b", content=[{"type": "image"}]))
    findings = idle_site.post("/api/flows/main/checks", {"definition": flow})["results"]
    assert [(found["severity"], found["blockId"], found["at"][2:]) for found in findings] == [
        ("error", "b", ["content", 0, "url"]),
        ("warning", "a", ["content", 0, "text"]),
        ("warning", "b", []),
    ]
    assert idle_site.post("/api/flows/main/checks")["results"] == []
