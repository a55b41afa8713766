import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import InvalidBotFile, describe
from flowai.flows.botfile.validation import validate
from tests.support.bots import PARROT, bot_file, definition, step

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


def errors(function, *arguments):
    with pytest.raises(InvalidBotFile) as refused:
        function(*arguments)
    return {problem["path"]: problem["message"] for problem in describe(refused.value.problems)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "is_json"), [('{\r\n"a": "ação"\r\n}\r\n', True), ("---\r\na: ação\r\n", False)])
def test_a_file_reads_the_same_however_it_was_saved(text, is_json, encoding):
    assert reading.read(text.encode(encoding), is_json) == {"a": "ação"}


def test_yaml_keeps_what_an_author_means_as_text():
    assert reading.read(b"[no, on, 01310, 9:30, 1.10, 2027-01-02, 1.5, 7, true, ~]", False) == [
        *("no", "on", "01310", "9:30", "1.10", "2027-01-02"),
        *(1.5, 7, True, None),
    ]


def test_yaml_aliases_and_merges_are_followed_and_share_nothing():
    document = reading.read(b"a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base", False)
    assert document == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}, "c": {"x": 1, "y": 2}}
    assert document["a"] is not document["c"]


@given(JSON)
def test_any_json_reads_back_from_both_formats(value):
    assert reading.read(json.dumps(value).encode(), True) == value
    assert reading.read(yaml.safe_dump(value, default_style='"').encode(), False) == value


def doubling(template):
    return "a0: &a0 {x: 1}\n" + "\n".join(template.format(new=n + 1, old=n) for n in range(40))


@pytest.mark.parametrize(
    ("data", "is_json", "cause"),
    [
        (b"", True, "not valid JSON"),
        (b'{"a": 1,}', True, "line 1 column 9"),
        (b"a:\n\tb: 1", False, "line 2"),
        ('{"a": "ação"}'.encode("cp1252"), True, "not UTF-8"),
        ("a: ação".encode("cp1252"), False, "UTF-8"),
        (b'{"a": 1, "a": 2}', True, '"a" twice'),
        (b"a: 1\na: 2", False, '"a" twice'),
        (b'{"a": NaN}', True, "not a JSON value"),
        (b'{"a": "\\u0000"}', True, "NUL"),
        (b"a: !!python/name:os.getcwd", False, "not valid YAML"),
        (b"a: !!bool maybe", False, "not valid YAML"),
        (b"[" * 100_000, True, "levels deep"),
        (b"[" * 500 + b"]" * 500, False, "levels deep"),
        (b"&a [*a]", False, "levels deep"),
        (doubling("a{new}: &a{new} [*a{old}, *a{old}]").encode(), False, "expands"),
        (doubling("a{new}: &a{new} {{<<: [*a{old}, *a{old}]}}").encode(), False, "expands"),
        (b" " * (reading.MAX_BYTES + 1), True, "at most 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, is_json, cause):
    [message] = errors(reading.read, data, is_json).values()
    assert cause in message


def test_every_error_comes_at_once_with_its_path():
    branch = {"conditions": [{"comparison": "matches", "values": ["("]}], "blockId": "menu"}
    flow = definition(step("menu", then="mneu", colour="red"), step("menu", outputConditions=[branch]))
    found = errors(validate, bot_file(flow, router={"initialFlowId": "mian", "timezone": "Mars"}, tool=[]))
    blocks = "flows[0].definition.blocks"
    assert set(found) == {
        *("tool", "router.initialFlowId", "router.timezone"),
        *(f"{blocks}[0].colour", f"{blocks}[0].defaultOutput", f"{blocks}[1].id"),
        f"{blocks}[1].outputConditions[0].conditions[0].values[0]",
    }
    assert found[f"{blocks}[0].defaultOutput"] == 'There is no block "mneu". Did you mean "menu"?'
    assert found["tool"] == 'There is no such field. Did you mean "tools"?'


@given(st.data())
def test_any_value_in_any_place_is_accepted_or_refused_and_never_crashes(data):
    document = json.loads(json.dumps(bot_file(PARROT, secrets={"key": "value"})))
    holder = document
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    try:
        assert validate(document, {}).router.id
    except InvalidBotFile as invalid:
        assert all(problem["message"] for problem in describe(invalid.problems))


def test_variables_are_filled_in_credentials_and_secrets_only():
    document = bot_file(definition(step("a", "${KEY}")), secrets={"erp": "Bearer ${KEY}"})
    document["channels"][0]["appSecret"] = "${KEY}"
    file = validate(document, {"KEY": "k1"})
    assert file.sections["secrets"] == {"erp": "Bearer k1"}
    assert file.sections["channels"][0].app_secret == "k1"
    assert file.sections["flows"][0].definition.blocks[0].content[0].text == "${KEY}"


def test_an_unset_variable_is_named():
    found = errors(validate, bot_file(PARROT, secrets={"erp": "${KEY}"}), {"KEY": ""})
    assert found == {"secrets.erp": "The environment variable KEY is not set."}
