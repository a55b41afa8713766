import re
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from flowai.engine.actions import ACTIONS
from flowai.engine.definition import FlowDefinition, Rule
from flowai.engine.session import Session
from flowai.engine.values.comparisons import Comparison
from flowai.flows.botfile.reading import read
from flowai.flows.botfile.validation import validate
from flowai.flows.checks.findings import file_warnings
from flowai.flows.rehearsal.cast import cast_of_file

DOCS = Path(__file__).parents[2] / "docs"
FLOWS, SESSIONS = (DOCS / "flows.md").read_text(), (DOCS / "sessions.md").read_text()
EXAMPLES = re.findall(r"```yaml\n(.*?)```", FLOWS, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_publishes_without_a_warning(example):
    written = read(example.encode(), is_json=False)
    if "router" not in written:
        written = {"router": {"id": "r", "initialFlowId": "f"}, "flows": [{"id": "f", "definition": written}]}
    file = validate(written, {"ERP_KEY": "key"})
    assert [f"{problem.json_path()}: {problem.cause}" for problem in file_warnings(file, cast_of_file(file))] == []


def test_every_word_of_the_language_is_documented():
    schema = FlowDefinition.model_json_schema()
    fields = {name for part in (schema, *schema["$defs"].values()) for name in part["properties"]} - {"x", "y"}
    actions = {name for action in ACTIONS for name in get_args(action.model_fields["type"].annotation)}
    words = {*fields, *actions, *get_args(Rule), *get_args(Comparison)}
    assert words - set(re.findall(r"`(\w+)[`:]", FLOWS)) == set()


def test_every_field_of_a_session_is_documented():
    assert {field.encode_name for field in msgspec.structs.fields(Session)} - set(
        re.findall(r"`(\w+)`", SESSIONS)
    ) == set()
