"""Our parsers, on damaged input. Those of a webhook's items and a bot file's values are fuzzed beside their code."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import flowai
from flowai.engine.templates import render, render_url
from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.validation import validate
from flowai.gateways.whatsapp import templates
from sessions_app.views import webhooks
from tests.support.site import envelope

SPLINTERS = [*(bytes([each]) for each in b"{}[]:,\"'\\&*!|>-#?%\n\t \x00\xff"), b"null", b"1e999", b"\\ud800", b"<<: "]
DEMO = (Path(flowai.__file__).parent / "examples" / "shop.yaml").read_bytes()
PIECES = st.lists(
    st.sampled_from(["{{", "}}", "{", "}", " ", "a", "1", ".", "header.", "²", "\\", "\\1", "/", "?", "\n"])
)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.sampled_from(SPLINTERS)) + data[at + draw(st.integers(0, 12)) :]
    return data


@given(damaged(DEMO) | st.lists(st.sampled_from(SPLINTERS)).map(b"".join), st.booleans())
def test_a_damaged_bot_file_is_read_or_refused(data, is_json):
    try:
        assert validate(reading.read(data, is_json and len(data) < 1000), {}).router.id
    except InvalidBotFile as invalid:
        assert all(str(problem.cause) for problem in invalid.problems)


WEBHOOK = envelope(
    {
        "metadata": {"phone_number_id": "1"},
        "contacts": [{"profile": {"name": "Bia"}, "wa_id": "5511"}],
        "messages": [{"id": "1", "from": "5511", "timestamp": "1", "type": "text", "text": {"body": "hi"}}],
        "statuses": [{"id": "2", "status": "failed", "timestamp": "1", "errors": [{"code": 131026}]}],
    }
)


@given(damaged(json.dumps(WEBHOOK).encode()) | st.binary())
def test_a_damaged_webhook_gives_what_can_be_read(body):
    for gateway in webhooks.PATHS.values():
        assert all(isinstance(item.account, str) for item in webhooks._read_items(gateway, body))


@given(PIECES.map("".join), PIECES.map("".join))
def test_a_template_puts_a_value_in_once_whatever_either_holds(template, value):
    assert render(template, lambda name: value) == render(template, lambda name: "\0").replace("\0", value)
    url, bare = (render_url(f"https://a.example/{template}", lambda name, text=text: text) for text in (value, "x"))
    assert [url.count(mark) for mark in "/?"] == [bare.count(mark) for mark in "/?"]


@given(PIECES.map("".join), PIECES.map("".join), PIECES.map("".join))
def test_any_message_template_can_be_filled(header, body, value):
    shape = templates.outline([{"type": "HEADER", "text": header}, {"type": "BODY", "text": body}])
    filled, marked = (templates.filled(shape, dict.fromkeys(shape["parameters"], text)) for text in (value, "\0"))
    assert filled == marked.replace("\0", value) and marked.count("\0") >= len(shape["parameters"])
