"""A Graph API that refuses what Meta's documentation says the real one would."""

import re
import time
from collections import defaultdict
from dataclasses import dataclass, field
from email import message_from_bytes
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from tests.support.servers import FakeServer

TOKEN = "test-access-token"


def refusal(code, status=400, **fields):
    return status, {"error": {"code": code, "message": f"Error {code}"} | fields}


@dataclass
class Sent:
    id: str
    text: str
    body: dict
    at: float = field(default_factory=time.monotonic)


def _within(text, limit):
    assert text.strip() and len(text.encode("utf-16-le")) <= 2 * limit, f"{text[:30]!r} is blank or over {limit}"
    return text


def check_whatsapp(body):
    """Returns the text that the contact would see."""
    kind = body["type"]
    content = body[kind]
    if kind == "text":
        return _within(content["body"], 4096)
    if kind == "template":
        for parameter in (each for part in content.get("components", []) for each in part["parameters"]):
            assert not re.search(r"[\n\t]| {5}", _within(parameter.get("text", "-"), 1024))
    if kind in ("image", "audio", "video", "document"):
        assert len(content.keys() & {"id", "link"}) == 1 and content.get("id", content.get("link"))
        assert not (kind == "audio" and "caption" in content) and (kind == "document" or "filename" not in content)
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


def check_instagram(message):
    """Returns the text that the contact would see."""
    assert len(message.keys() & {"text", "attachment"}) == 1
    if attachment := message.get("attachment"):
        assert attachment["type"] in ("image", "audio", "video", "file")
        assert attachment["payload"]["url"].startswith("http")
        return f"[{attachment['type']}]"
    assert message["text"].strip() and len(message["text"].encode()) <= 1000
    if "quick_replies" in message:
        assert 1 <= len([_within(reply["title"], 20) for reply in message["quick_replies"]]) <= 13
    return message["text"]


class FakeMeta(FakeServer):
    def __init__(self):
        super().__init__()
        self.sent = defaultdict(list)
        self.scripted = defaultdict(list)
        """By recipient: answers, or functions of the request that give one, to use before accepting anything."""
        self.violations = []
        self.tokens = {TOKEN}
        self.objects = {}
        """What a GET gives, by its path after the version: an object, or a function of the request."""
        self.uploads = {}
        self._ids = count(1)

    def keep_file(self, media_id, content, mime_type):
        """As a file that a contact has sent."""
        self.objects[media_id] = {"url": f"{self.url}/cdn/{media_id}", "mime_type": mime_type}
        self.objects[f"cdn/{media_id}"] = lambda request: (200, content, {"Content-Type": mime_type})

    def answer(self, request):
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return refusal(190, 401)
        url = urlsplit(request.path)
        path, request.query = re.sub(r"^/(v[0-9.]+/)?", "", url.path), dict(parse_qsl(url.query))
        if request.method == "GET":
            found = self.objects.get(path)
            return found(request) if callable(found) else (200, found) if found else refusal(100)
        try:
            return {"messages": self._send, "media": self._upload}[path.rpartition("/")[2]](request)
        except (AssertionError, KeyError) as error:
            self.violations.append(f"{error!r} in {request.path} {request.body[:200]}")
            return refusal(100)

    def _upload(self, request):
        form = message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.body)
        parts = {part.get_param("name", header="Content-Disposition"): part for part in form.get_payload()}
        assert parts["messaging_product"].get_payload() == "whatsapp"
        assert parts["type"].get_payload() == parts["file"].get_content_type()
        self.uploads[id := str(next(self._ids))] = parts["file"].get_payload(decode=True)
        return 200, {"id": id}

    def _send(self, request):
        body = request.json
        if body.get("status") == "read" or "sender_action" in body:
            return 200, {"success": True}
        if is_whatsapp := body.get("messaging_product") == "whatsapp":
            assert re.fullmatch(r"\+[0-9]+", body.get("to", "+1"))
            to, text = body.get("to", "").lstrip("+") or body["recipient"], check_whatsapp(body)
        else:
            to, text = body["recipient"]["id"], check_instagram(body["message"])
        if self.scripted[to]:
            answer = self.scripted[to].pop(0)
            # A function that gives nothing lets the message through.
            if answer := answer(request) if callable(answer) else answer:
                return answer
        self.sent[to].append(sent := Sent(f"wamid.out{next(self._ids)}", text, body))
        return 200, {"messages": [{"id": sent.id}]} if is_whatsapp else {"recipient_id": to, "message_id": sent.id}
