"""Input past a limit is refused by a real web server whose memory is capped, and which then still serves."""

import json
import os
import resource
import socket
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from django.db import connection
from django.test import Client
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from flowai.engine.limits import MAX_VARIABLES_CHARS
from flowai.operations.requests import MIB
from tests.launch.support import FLOWAI, free_port
from tests.operations.test_every_door import OPEN, example, routes
from tests.support.bots import DESK
from tests.support.site import Site
from tests.support.waiting import eventually

ROOM = 400 * MIB
ENDLESS = 2048 * MIB


@pytest.fixture
def capped(site):
    """A `flowai web` of its own, on the stores and workers of `site`."""
    database = urlsplit(os.environ["DATABASE_URL"])
    path = f"{database.path.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    variables = {"DATABASE_URL": database._replace(path=path).geturl(), "MALLOC_ARENA_MAX": "1"}
    served = Site(free_port(), site.meta, site.token)
    server = psutil.Popen([*FLOWAI, "web", "--port", str(served.port)], env=os.environ | variables)

    def is_serving():
        with suppress(OSError):
            return served.api("GET", "/api/routers").status == 200

    try:
        site.load(DESK)
        eventually(is_serving, 120)
        server.rlimit(resource.RLIMIT_DATA, (server.memory_info().data + ROOM,) * 2)
        yield served
        assert is_serving()
    finally:
        server.kill()
        server.wait()


@contextmanager
def opened(site):
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as link:
        yield link


def declare(site, path, size, headers=""):
    """The status that a body gets for its stated length alone: none of it is sent."""
    with opened(site) as link:
        link.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {size}\r\n\r\n".encode())
        return int(link.recv(12).split()[1])


def pour(site, opening, piece):
    """Sends until the server answers or hangs up. Returns the status, if any, and how many MiB had gone."""
    with opened(site) as link:
        link.sendall(opening.encode())
        for sent in range(ENDLESS // MIB):
            try:
                link.sendall(piece)
                link.settimeout(0.001)
                return int(link.recv(12).split()[1]), sent
            except TimeoutError:
                link.settimeout(30)
            except (ConnectionError, IndexError):
                return None, sent
    raise AssertionError("it took everything")


def test_requests_are_bounded_on_every_route(capped):
    bearer = f"Authorization: Bearer {capped.token}\r\n"
    paths = [*(example(route) for route, _ in routes()), *map(example, OPEN), "/no/such/page", "/static/flowai/dom.js"]
    assert {declare(capped, path, 102 * MIB, bearer) for path in paths} == {413}
    assert {declare(capped, path, MIB + 1) for path in paths if path != "/chat/1/files"} == {401}
    assert declare(capped, "/api/bots", 2 * MIB, "Authorization: Bearer made0up\r\nCookie: sessionid=x\r\n") == 401
    assert declare(capped, "/api/bots", 12 * MIB, bearer) == declare(capped, "/chat/site/files", 27 * MIB) == 413

    chunk = b"%x\r\n%b\r\n" % (MIB, b"x" * MIB)
    for path, headers, status in [
        ("/admin/login/", "", 401),
        ("/api/bots", bearer, 413),
        ("/chat/site/files", "", 413),
        ("/webhooks/whatsapp", "X-Hub-Signature-256: sha256=0\r\n", 413),
    ]:
        opening = f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Transfer-Encoding: chunked\r\n\r\n"
        answer, sent = pour(capped, opening, chunk)
        assert answer == status and sent < 64, path
    for opening in ("GET /healthz HTTP/1.1\r\nCookie: ", "GET /"):
        answer, sent = pour(capped, opening, b"x" * MIB)
        assert answer in (400, None) and sent < 64


def upload(site, path, size, headers):
    part = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n%b\r\n--b--\r\n' % (
        b"x" * size
    )
    link = HTTPConnection("127.0.0.1", site.port, timeout=60)
    link.request("POST", path, part, headers | {"Content-Type": "multipart/form-data; boundary=b"})
    return link.getresponse().status


def test_large_inputs_are_taken_up_to_their_limit_and_refused_past_it(capped, site, boss):
    bearer = {"Authorization": f"Bearer {capped.token}"}
    (ana := site.person()).say("hi")
    assert upload(capped, f"/api/tickets/{ana.tickets()[0]['id']}/files", 30 * MIB, bearer) in (201, 202)

    (browser := Client()).force_login(boss)
    cookie = f"sessionid={browser.cookies['sessionid'].value}; csrftoken={'a' * 32}"
    assert upload(capped, "/admin/flows/router/load", 2 * MIB, {"Cookie": cookie, "X-CSRFToken": "a" * 32}) in (
        200,
        400,
    )

    aliases = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    for format, document, cause in [
        ("json", " " * (10 * MIB + 1), "10 MB"),
        ("json", "[" * 5 * MIB, "deep"),
        ("json", "[" + "[]," * 3_000_000 + "[]]", "expands"),
        ("yaml", "[" * 5 * MIB, "depth"),
        ("yaml", "[" + "a," * 2_500_000 + "]", "expands"),
        ("yaml", aliases, "expands"),
    ]:
        answer = capped.request("POST", "/api/bots", document, bearer | {"Content-Type": f"application/{format}"})
        assert answer.status in (400, 413) and cause in str(answer.body), answer

    variables = f"/api/sessions/{ana.session_id}/variables"
    assert 400 <= capped.api("PATCH", variables, {"variables": {"a": "x" * 3 * MIB}}).status < 500
    statuses = []
    for name in "abc":
        statuses.append(capped.api("PATCH", variables, {"variables": {name: "x" * (MIB - 100)}}).status // 100)
        site.settle()
    assert statuses == [2, 2, 4] and len(json.dumps(ana.session()["variables"])) < MAX_VARIABLES_CHARS

    with connect(f"ws://127.0.0.1:{capped.port}/ws/chat/site") as chat, pytest.raises(ConnectionClosed) as closed:
        chat.send("x" * 64 * MIB)  # compressed, it is a few kilobytes
        chat.recv(30)
    assert closed.value.rcvd.code == 1009
