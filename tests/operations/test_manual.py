import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("flowai", "sessions_app", "helpdesk", "agents")


def test_every_variable_that_is_read_is_listed_and_no_other():
    code = "".join(file.read_text() for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    read = set(
        re.findall(r'\benv(?:\.\w+)?\(\s*"(\w+)"', code) + re.findall(r'environ\.get\("(FLOWAI_\w+|\w+_URL)"', code)
    )
    rows = [
        line.split("|")[1] for line in (ROOT / "docs/settings.md").read_text().splitlines() if line.startswith("| `")
    ]
    read_by_uvicorn_and_compose = {"FORWARDED_ALLOW_IPS", "FLOWAI_LISTEN"}
    assert set(re.findall(r"`(\w+)`", "".join(rows))) == read | read_by_uvicorn_and_compose


@pytest.mark.parametrize(
    ("row", "unit", "constant"),
    [
        ("URL and headers", 2**10, "flowai.operations.requests.MAX_HEAD_BYTES"),
        ("A body, with no sign-in", 2**20, "flowai.operations.requests.MAX_ANONYMOUS_BYTES"),
        ("A body |", 2**20, "flowai.settings.DATA_UPLOAD_MAX_MEMORY_SIZE"),
        ("A webhook from Meta", 2**20, "sessions_app.views.webhooks.MAX_BODY_BYTES"),
        ("A file, with YAML", 1, "flowai.flows.botfile.reading.MAX_VALUES"),
        ("A file, with YAML", 1, "flowai.flows.botfile.reading.MAX_DEPTH"),
        ("Blocks entered", 1, "flowai.engine.limits.MAX_BLOCKS_PER_RUN"),
        ("Characters filled into", 1, "flowai.engine.limits.MAX_TEXT_CHARS"),
        ("Characters in all variables", 1, "flowai.engine.limits.MAX_VARIABLES_CHARS"),
        ("One message or tool output", 1, "flowai.engine.limits.MAX_TRANSCRIPT_CHARS"),
        ("Messages, of up to", 1, "sessions_app.webchat.consumer.MAX_TEXT_CHARS"),
    ],
)
def test_the_main_limits_are_stated_as_they_are(row, unit, constant):
    module, _, name = constant.rpartition(".")
    [line] = [line for line in (ROOT / "docs/limits.md").read_text().splitlines() if line.startswith(f"| {row}")]
    assert f"{getattr(import_module(module), name) // unit:,}" in re.findall(r"[0-9]+(?:,[0-9]+)*", line)
