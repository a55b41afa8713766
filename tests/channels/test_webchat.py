import hmac
import json
from contextlib import ExitStack

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from sessions_app.models import Contact, Message, StoredFile
from sessions_app.webchat import visitors
from tests.channels.support import answering, download, send_file
from tests.support.bots import PARROT

SECRET = "a-secret-of-the-site"


class Socket:
    def __init__(self, connection):
        self.connection, self.pushed = connection, []

    def ask(self, **frame):
        self.connection.send(json.dumps(frame))
        while (answer := self.receive())["type"] == "message":
            self.pushed.append(answer)
        return answer

    def receive(self):
        return json.loads(self.connection.recv(15))

    def hear(self):
        return (self.pushed.pop(0) if self.pushed else self.receive())["message"]["content"]


@pytest.fixture
def dial(site):
    with ExitStack() as sockets:
        url = f"ws://127.0.0.1:{site.port}/ws/chat/site"
        yield lambda origin=None: Socket(sockets.enter_context(connect(url, origin=origin, proxy=None)))


def load(site, flow=PARROT, **options):
    site.load(flow, channels=[{"type": "webchat", "id": "site"} | options])


def texts(welcome):
    return [message["content"]["text"] for message in welcome["messages"]]


def upload(site, name="a.png", content=b"picture", **fields):
    body = encode_multipart(BOUNDARY, {"id": "f1", "file": SimpleUploadedFile(name, content, None)} | fields)
    return site.request("POST", "/chat/site/files", body, {"Content-Type": MULTIPART_CONTENT})


def test_a_visitor_catches_up_and_nobody_else_reads_their_chat(site, dial):
    load(site)
    first = dial()
    assert first.ask(type="say", id="0", text="hi")["code"] == "helloFirst"
    token = first.ask(type="hello")["visitor"]
    assert first.ask(type="say", id="1", text="hi") == first.ask(type="say", id="1", text="hi")
    first.connection.close()
    site.settle()
    assert texts(dial().ask(type="hello", visitor=token)) == ["hi", "ready"]
    for guess in (token.partition(":")[0], token + "x"):
        assert texts(dial().ask(type="hello", visitor=guess)) == []


def test_only_allowed_sites_connect_or_frame_it(site, dial):
    load(site, allowedOrigins=["https://Shop.example/"])
    assert dial("https://shop.example").ask(type="hello")["type"] == "welcome"
    with pytest.raises(InvalidStatus):
        dial("https://other.example")
    policy = download(site, "/chat/site")[1]["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'self' https://shop.example")


def test_a_site_vouches_for_its_user_on_any_device(site, dial):
    load(site, identitySecret=SECRET)
    user = {"userId": "42", "userHash": hmac.digest(SECRET.encode(), b"42", "sha256").hex(), "name": "Bia"}
    phone = dial()
    assert phone.ask(type="hello", **user)["visitor"] is None
    phone.ask(type="say", id="1", text="hi")
    site.settle()
    assert texts(dial().ask(type="hello", **user)) == ["hi", "ready"] and Contact.objects.get().name == "Bia"

    impostor = dial()
    assert impostor.ask(type="hello", **user | {"userId": "43"})["code"] == "badIdentity"
    with pytest.raises(ConnectionClosed):
        impostor.receive()


def test_limits_outlast_a_socket_and_a_visitor_id(site, dial):
    load(site, messagesPerMinute=1)

    def say(id, **credentials):
        socket = dial()
        token = socket.ask(type="hello", **credentials)["visitor"]
        return token, socket.ask(type="say", id=id, text="hi").get("code")

    token, _ = say("1")
    assert say("2", visitor=token)[1] == "tooFast"
    assert [say("1")[1] for _ in range(10)] == [None] * 9 + ["tooFast"]
    site.settle()
    assert Message.objects.filter(direction="in").count() == 10
    assert dial().ask(type="say", id="1", text="x" * 4097)["code"] == "badFrame"


def test_files_go_both_ways(site, dial):
    load(site, answering("got {{message.type}} {{message.filename}}"))
    socket = dial()
    token = socket.ask(type="hello")["visitor"]
    assert upload(site, visitor=token).status == upload(site, visitor=token).status == 201
    assert socket.hear()["text"] == "got image a.png" and StoredFile.objects.count() == 1
    send_file("terms.txt", b"terms", "text/plain")
    assert download(site, socket.hear()["url"])[2] == b"terms"
    site.settle()
    mine, _, theirs = dial().ask(type="hello", visitor=token)["messages"]
    assert [download(site, message["content"]["url"])[2] for message in (mine, theirs)] == [b"picture", b"terms"]


def test_uploads_are_limited(site, dial, monkeypatch):
    monkeypatch.setattr(visitors, "FILES_PER_HOUR", 2)
    load(site)
    token = dial().ask(type="hello")["visitor"]
    assert upload(site).status == upload(site, visitor="made:up").status == 403
    assert upload(site, visitor=token, id="../x").status == 400
    assert upload(site, content=b"x" * (25 * 2**20 + 1), visitor=token).status == 413
    assert [upload(site, visitor=token, id=id).status for id in "12"] == [201, 429]
