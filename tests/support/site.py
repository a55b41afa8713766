"""A running FlowAI as its users meet it: over HTTP."""

import hmac
import json
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import count
from typing import Any

from tests.support import bots
from tests.support.waiting import eventually

INSTAGRAM = "178400"

_serial = count(1)


@dataclass
class Answer:
    status: int
    body: Any


class Site:
    def __init__(self, port, meta, token=None):
        self.port, self.url, self.meta, self.token = port, f"http://127.0.0.1:{port}", meta, token

    def request(self, method, path, body=None, headers=None):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, path.removeprefix(self.url), body, headers or {})
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
        finally:
            connection.close()
        is_json = text and "json" in response.getheader("Content-Type", "")
        return Answer(response.status, json.loads(text) if is_json else text)

    def api(self, method, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token or self.token}", "Content-Type": "application/json"}
        return self.request(method, path, None if body is None else json.dumps(body), headers)

    def get(self, path):
        answer = self.api("GET", path)
        assert answer.status == 200, answer
        return answer.body

    def post(self, path, body=None):
        answer = self.api("POST", path, body or {})
        assert answer.status in (200, 201, 202, 204), answer
        return answer.body

    def rows(self, path):
        """Every page of a list."""
        page = self.get(path)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])

    def load(self, main, **parts):
        return self.post("/api/bots", bots.bot_file(main, **parts))

    def webhook(self, payload, secret=bots.APP_SECRET, channel="whatsapp"):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        signature = hmac.digest(secret.encode(), body, "sha256").hex()
        return self.request("POST", f"/webhooks/{channel}", body, {"X-Hub-Signature-256": f"sha256={signature}"}).status

    def person(self, name="Bia", **identity):
        return Person(self, name, **identity)

    def follower(self):
        return Follower(self)

    def settle(self):
        """Waits until all that has been sent has had its effects, where that can be known."""


def envelope(*values):
    changes = [{"field": "messages", "value": value} for value in values]
    return {"object": "whatsapp_business_account", "entry": [{"id": "1", "changes": changes}]}


class Person:
    """Someone on WhatsApp."""

    def __init__(self, site, name, phone="", user_id=None, number=bots.NUMBER):
        self.site, self.name, self.user_id, self.number = site, name, user_id, number
        self.phone = f"55119{next(_serial):08}" if phone == "" else phone
        self.session_id = f"wa-{number}-{self.phone or user_id}"
        self._seen = len(self.received)

    @property
    def received(self):
        return self.site.meta.sent[self.phone or self.user_id]

    def change(self, text=None, **fields):
        """One message of theirs, as the `value` of a webhook's change."""
        message = {"id": f"wamid.in{next(_serial)}", "timestamp": str(int(time.time()))}
        message |= {"from": self.phone, "from_user_id": self.user_id}
        message |= {} if text is None else {"type": "text", "text": {"body": text}}
        card = {"profile": {"name": self.name}, "wa_id": self.phone, "user_id": self.user_id}
        return {"metadata": {"phone_number_id": self.number}, "contacts": [card], "messages": [message | fields]}

    def send(self, text=None, **fields):
        assert self.site.webhook(envelope(self.change(text, **fields))) == 200

    def say(self, text=None, **fields):
        """Returns the texts that come back."""
        self.send(text, **fields)
        return self.news()

    def news(self, at_least=0):
        """The texts that have come since the last look."""
        eventually(lambda: len(self.received) >= self._seen + at_least)
        self.site.settle()
        fresh, self._seen = self.received[self._seen :], len(self.received)
        return [message.text for message in fresh]

    def report(self, sent, status, code=None, **fields):
        item = {"id": sent.id, "status": status, "timestamp": str(int(time.time()))}
        item |= {"biz_opaque_callback_data": sent.body["biz_opaque_callback_data"]}
        item |= {"errors": [{"code": code, "title": f"Error {code}"}]} if code else {}
        change = {"metadata": {"phone_number_id": self.number}, "statuses": [item | fields]}
        assert self.site.webhook(envelope(change)) == 200
        self.site.settle()

    def session(self):
        self.site.settle()
        answer = self.site.api("GET", f"/api/sessions/{self.session_id}")
        return answer.body if answer.status == 200 else None

    def history(self):
        return self.site.rows(f"/api/chats/{self.session()['chatId']}/messages")

    def tickets(self):
        self.site.settle()
        return self.site.rows(f"/api/tickets?sessionId={self.session_id}")


class Follower(Person):
    """Someone on Instagram."""

    def __init__(self, site):
        super().__init__(site, "", phone=None, user_id=f"88{next(_serial):08}")
        self.session_id = f"ig-{INSTAGRAM}-{self.user_id}"

    def send(self, text=None, **fields):
        self.event(message={"mid": f"mid.{next(_serial)}"} | ({"text": text} if text else {}) | fields)

    def event(self, **fields):
        ends = [{"id": self.user_id}, {"id": INSTAGRAM}]
        sender, recipient = reversed(ends) if fields.get("message", {}).get("is_echo") else ends
        event = {"sender": sender, "recipient": recipient, "timestamp": time.time_ns() // 10**6} | fields
        body = {"object": "instagram", "entry": [{"id": INSTAGRAM, "messaging": [event]}]}
        assert self.site.webhook(body, channel="instagram") == 200
