"""A Graph API that refuses what Meta's documentation says the real one would."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

from tests.support.servers import FakeServer

TOKEN = "test-access-token"


def refusal(code, status=400):
    return status, {"error": {"code": code, "message": f"Error {code}"}}


@dataclass
class Sent:
    id: str
    text: str
    body: dict


def _within(text, limit):
    assert text.strip() and len(text.encode("utf-16-le")) <= 2 * limit, f"{text[:30]!r} is blank or over {limit}"
    return text


def check_whatsapp(body):
    """Returns the text that the contact would see."""
    kind = body["type"]
    content = body[kind]
    if kind == "text":
        return _within(content["body"], 4096)
    if kind != "interactive":
        return _within(content["caption"], 1024) if "caption" in content else f"[{kind}]"
    action = content["action"]
    if content["type"] == "button":
        titles = [_within(button["reply"]["title"], 20) for button in action["buttons"]]
        assert 1 <= len(titles) == len(set(titles)) <= 3
    elif content["type"] == "list":
        _within(action["button"], 20)
        rows = [row for section in action["sections"] for row in section["rows"]]
        assert 1 <= len(rows) == len({_within(row["id"], 200) for row in rows}) <= 10
        for row in rows:
            _within(row["title"], 24)
            _within(row.get("description", "-"), 72)
    else:
        _within(action["parameters"]["display_text"], 20)
    return _within(content["body"]["text"], 1024)


class FakeMeta(FakeServer):
    def __init__(self):
        super().__init__()
        self.sent = defaultdict(list)
        self.scripted = defaultdict(list)
        """By recipient: answers, or functions of the request that give one, to use before accepting anything."""
        self.violations = []
        self._ids = count(1)

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return refusal(190, 401)
        try:
            assert request.path.endswith("/messages")
            return self._send(request)
        except (AssertionError, KeyError) as error:
            self.violations.append(f"{error!r} in {request.path} {request.body[:200]}")
            return refusal(100)

    def _send(self, request):
        body = request.json
        assert body["messaging_product"] == "whatsapp"
        if body.get("status") == "read":
            return 200, {"success": True}
        to, text = body.get("to", "").lstrip("+") or body["recipient"], check_whatsapp(body)
        if self.scripted[to]:
            answer = self.scripted[to].pop(0)
            return answer(request) if callable(answer) else answer
        self.sent[to].append(Sent(f"wamid.out{next(self._ids)}", text, body))
        return 200, {"messages": [{"id": self.sent[to][-1].id}]}
