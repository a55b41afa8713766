import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from flowai.engine.calls import CallFailed, ScriptResult


async def run(sandbox, source, **ctx):
    return await sandbox.run(source, {"variables": {}} | ctx, "router")


async def failure(sandbox, source, **ctx):
    with pytest.raises(CallFailed) as raised:
        await run(sandbox, source, **ctx)
    assert (await run(sandbox, "return 1")).returned == 1
    return raised.value


async def test_it_reads_ctx_writes_variables_and_returns(sandbox):
    source = "ctx.variables.hi = `Olá ${ctx.contact.name}`; delete ctx.variables.old; return [ctx.arguments.n + 1] // x"
    result = await run(
        sandbox, source, variables={"old": "1", "kept": ["a"]}, contact={"name": "Zé"}, arguments={"n": 1}
    )
    assert result == ScriptResult({"kept": ["a"], "hi": "Olá Zé"}, [2])


async def test_variables_can_be_replaced_whole(sandbox):
    assert await run(sandbox, "ctx.variables = {b: 'x'}", variables={"a": "1"}) == ScriptResult({"b": "x"}, None)
    assert await run(sandbox, "delete ctx.variables", variables={"a": "1"}) == ScriptResult({}, None)


async def test_values_are_stored_as_text(sandbox):
    source = r"""ctx.variables = {
        n: 42, f: 0.1, b: true, o: {k: [1]}, mixed: ['a', 1], list: ['a"', ''], empty: [], none: null, gone: undefined,
        big: 2n ** 64n, date: new Date(2027, 0, 2), half: '😀'[0] + '\\ud800😀', ['\udc00']: [{k: '\ud800'}]}"""
    assert (await run(sandbox, source)).variables == {
        "n": "42",
        "f": "0.1",
        "b": "true",
        "o": '{"k":[1]}',
        "mixed": '["a",1]',
        "list": ['a"', ""],
        "empty": [],
        "none": None,
        "big": str(2**64),
        "date": "2027-01-02T00:00:00.000Z",
        "half": "\ufffd\\ud800😀",
        "\ufffd": '[{"k":"\ufffd"}]',
    }


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.text() | st.just("__proto__"), st.none() | st.text() | st.lists(st.text())))
def test_variables_come_back_as_they_went(runner, sandbox, variables):
    result = runner.run(run(sandbox, "return ctx.variables", variables=variables))
    assert result == ScriptResult(variables, variables)


async def test_promises_are_settled(sandbox):
    source = "return (async () => { ctx.variables.a = await 'x'; return 2 })()"
    assert await run(sandbox, source) == ScriptResult({"a": "x"}, 2)


async def test_tampering_changes_neither_the_result_nor_the_next_script(sandbox):
    source = r"""
        Object.prototype.toJSON = Array.prototype.toJSON = String.prototype.toJSON = () => 'tampered';
        JSON.stringify = Object.keys = String = Array.prototype.join = () => '"\n';
        globalThis.left = 1; ctx.variables.a = ['x']; return {failure: 'scriptError'}"""
    assert await run(sandbox, source) == ScriptResult({"a": ["x"]}, {"failure": "scriptError"})
    assert (await run(sandbox, "return typeof left + JSON.stringify({})")).returned == "undefined{}"


async def test_there_is_no_way_to_files(sandbox, tmp_path):
    module = tmp_path / "module.js"
    module.write_text("export default 1")
    assert "could not load" in str((await failure(sandbox, "return import(ctx.input)", input=str(module))).cause)
    source = "return ['std', 'os', 'require', 'process', 'fetch', 'print'].filter(name => name in globalThis)"
    assert (await run(sandbox, source)).returned == []


@pytest.mark.parametrize(
    ("source", "message", "line"),
    [
        ("throw new Error('sem estoque, 100%')", "Error: sem estoque, 100%", 1),
        ("\ufefflet a\r\n\r\na.b", "TypeError", 3),
        ("function f() {\n  missing()\n}\nf()", "missing is not defined", 2),
        ("let a\nJSON.parse('\\n'.repeat(1000) + '<html>')\nlet b", "SyntaxError", 2),
        ("let a\nlet b c\nlet d", "SyntaxError", 2),
        ("let a\nif (a) {\n", "SyntaxError", 2),
        ("let a\nreturn (async () => { await 1; a.b })()", "TypeError", 2),
        ("function f() { f() }\nf()", "stack", 1),
        ("throw new Error('x'.repeat(5e6))", "xxx…", 1),
        ("throw 'plain \\ud800'", "plain \ufffd", None),
        ("throw {a: JSON.rawJSON('\"\\ud800\"')}", "\ufffd", None),
        ("throw null", "null", None),
        ("throw {code: 7}", '{"code":7}', None),
        ("throw {get stack() { throw 1 }}", "cannot be shown", None),
        ("ctx.variables.a = ctx", "circular", None),
        ("ctx.variables = 'a'", "must be an object", None),
    ],
)
async def test_an_error_has_its_message_and_line(sandbox, source, message, line):
    failed = await failure(sandbox, source)
    assert (failed.kind, failed.line) == ("scriptError", line)
    assert message in str(failed.cause)
    assert len(str(failed.cause)) < 600


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("for (;;) try { for (;;); } catch {}", "scriptTimeout"),
        ("new Array(2 ** 32 - 1).sort()", "scriptTimeout"),
        ("/(a+)+$/.test('a'.repeat(50) + 'b')", "scriptTimeout"),
        ("new ArrayBuffer(33 << 20)", "scriptMemory"),
        ("const a = []; for (;;) a.push({a})", "scriptMemory"),
        ("globalThis.a = []; for (;;) a.push('x'.repeat(1000) + a.length)", "scriptMemory"),
        ("ctx.variables.a = 'é'.repeat(1.1e6)", "scriptTooLarge"),
        ("return 'x'.repeat(3e6)", "scriptTooLarge"),
    ],
)
async def test_a_script_past_a_limit_is_stopped(sandbox, source, kind):
    assert (await failure(sandbox, source)).kind == kind


async def test_a_script_within_the_limits_is_not(sandbox):
    source = "const room = new ArrayBuffer(24 << 20); ctx.variables.b = ctx.variables.a; return room.byteLength"
    text = "x" * 1_000_000
    assert await run(sandbox, source, variables={"a": text}) == ScriptResult({"a": text, "b": text}, 24 << 20)


async def test_too_much_input_is_refused(sandbox):
    assert (await failure(sandbox, "", input="x" * (9 << 20))).kind == "scriptTooLarge"
