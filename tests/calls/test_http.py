import asyncio
import errno
import gzip
import socket
import threading
import traceback
from types import SimpleNamespace

import pytest
from aiohttp import web

from flowai.calls.http import MAX_REDIRECTS, HttpCaller
from flowai.engine.calls import CallFailed, HttpRequest, HttpResponse

SECRET = "s3cr3t"
MIB = 1 << 20


class Api:
    """A customer's API. `/redirect/<status>?to=` redirects, `/hang` never answers, and the rest get `answer`."""

    def __init__(self):
        self.seen, self.answer, self.stopping = [], {"text": "ok"}, asyncio.Event()

    async def start(self, address):
        self.runner = web.ServerRunner(web.Server(self.handle))
        await self.runner.setup()
        await web.TCPSite(self.runner, address, 0, backlog=512).start()
        self.port = self.runner.addresses[0][1]
        self.url = f"http://{address}:{self.port}"

    async def stop(self):
        self.stopping.set()
        await self.runner.cleanup()

    async def handle(self, request):
        peer, body = request.transport.get_extra_info("peername"), await request.read()
        self.seen.append(
            SimpleNamespace(method=request.method, path=request.raw_path, headers=request.headers, body=body, peer=peer)
        )
        if request.path.startswith("/redirect/"):
            return web.Response(status=int(request.path[-3:]), headers={"Location": request.query.get("to", "?")})
        if request.path == "/hang":
            await self.stopping.wait()
        return web.Response(**self.answer)


@pytest.fixture
def serve(runner, request):
    def serve(address="127.0.0.1"):
        api = Api()
        runner.run(api.start(address))
        request.addfinalizer(lambda: runner.run(api.stop()))
        return api

    return serve


@pytest.fixture
def api(serve):
    return serve()


@pytest.fixture
def other_api(serve):
    return serve()


@pytest.fixture
def unlisted_api(serve):
    return serve("127.0.0.2")


@pytest.fixture
def dns(monkeypatch):
    """Names and their addresses. A name that starts with `slow` is not answered until the test ends."""
    records, ended = {}, threading.Event()

    def getaddrinfo(host, *_):
        if host.startswith("slow"):
            ended.wait()
        if host not in records:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, 0)) for address in records[host]]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    yield records
    ended.set()


@pytest.fixture
def call(runner):
    caller = HttpCaller(["127.0.0.1", "erp.test"])

    def call(url, method="GET", headers=None, body=None, timeout_ms=20_000):
        return caller.request(HttpRequest(method, url, headers or {}, body, timeout_ms))

    yield call
    runner.run(caller.close())


async def failure(calling):
    with pytest.raises(CallFailed) as raised:
        await calling
    assert SECRET not in f"{raised.value.cause} {traceback.format_exception(raised.value)}"
    return raised.value


async def raw_server(*chunks, repeat=b""):
    async def answer(reader, writer):
        await reader.read(65536)
        writer.writelines(chunks)
        while repeat and not writer.is_closing():
            writer.write(repeat)
            await asyncio.sleep(0.01)
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1")
    return server, f"127.0.0.1:{server.sockets[0].getsockname()[1]}"


async def test_it_sends_the_request_and_returns_any_status(call, api):
    api.answer = {"status": 503, "body": "até já".encode("latin-1"), "content_type": "text/plain", "charset": "latin1"}
    response = await call(api.url, "post", {"X-Name": "João", "Content-Length": "1"}, b'{"a":1}')
    assert response == HttpResponse(503, "até já")
    [seen] = api.seen
    assert (seen.method, seen.headers["X-Name"], seen.body) == ("POST", "João", b'{"a":1}')


async def test_escapes_travel_as_given_also_through_a_redirect(call, api):
    await call(f"{api.url}/a/%2E%2E/b%2Fc%2f%41/é x?q=1%262%3D+%2B")
    await call(f"{api.url}/redirect/302?to=../b/%252E%252E/c%252F?q=%2526")
    assert api.seen[0].path == "/a/%2E%2E/b%2Fc%2f%41/%C3%A9%20x?q=1%262%3D+%2B"
    assert api.seen[2].path == "/b/%2E%2E/c%2F?q=%26"


async def test_calls_share_a_connection_but_no_cookie_and_use_no_proxy(call, api, other_api, dns, monkeypatch):
    monkeypatch.setenv("http_proxy", other_api.url)
    dns["erp.test"] = ["127.0.0.1"]
    api.answer = {"headers": {"Set-Cookie": "customer=1"}}
    for _ in range(2):
        await call(f"http://erp.test:{api.port}")
    first, second = api.seen
    assert first.peer == second.peer
    assert "Cookie" not in second.headers
    assert not other_api.seen


async def test_credentials_in_the_url_become_a_header(call, api):
    url = f"http://ana@x:p%40ss@127.0.0.1:{api.port}"
    await call(url)
    await call(url, headers={"authorization": "Bearer t"})
    assert [seen.headers.getall("Authorization") for seen in api.seen] == [["Basic YW5hQHg6cEBzcw=="], ["Bearer t"]]


@pytest.mark.parametrize("host", ["127.0.0.2", "2130706434", "0x7f.2", "[::ffff:127.0.0.2]", "rebound.test"])
async def test_an_unlisted_private_host_is_refused_directly_and_by_redirect(call, api, unlisted_api, dns, host):
    dns["rebound.test"] = ["127.0.0.2"]
    url = f"http://u:{SECRET}@{host}:{unlisted_api.port}/{SECRET}"
    for start in (url, f"{api.url}/redirect/302?to={url}"):
        failed = await failure(call(start))
        assert failed.kind == "httpRefused"
        assert "FLOWAI_HTTP_ALLOW" in str(failed.cause)
    assert not unlisted_api.seen


async def test_a_name_is_reached_only_at_its_permitted_addresses(call, unlisted_api, dns):
    dns["erp.test"] = ["127.0.0.2"]
    dns["mixed.test"] = ["127.0.0.2", "127.0.0.1"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", unlisted_api.port))
        assert (await failure(call(f"http://mixed.test:{unlisted_api.port}"))).kind == "httpConnection"
    assert (await call(f"http://ERP.test:{unlisted_api.port}")).status == 200
    assert len(unlisted_api.seen) == 1


@pytest.mark.parametrize(
    ("status", "method", "body"), [(302, "GET", b""), (303, "GET", b""), (307, "POST", b"x"), (308, "POST", b"x")]
)
async def test_a_redirect_within_the_origin_keeps_the_headers(call, api, status, method, body):
    await call(f"{api.url}/redirect/{status}?to=/new", "POST", {"X-Key": SECRET}, b"x")
    seen = api.seen[1]
    assert (seen.path, seen.method, seen.body, seen.headers["X-Key"]) == ("/new", method, body, SECRET)


async def test_another_origin_gets_no_header_and_no_body(call, api, other_api):
    url = f"http://u:p@127.0.0.1:{api.port}/redirect"
    assert (await call(f"{url}/302?to={other_api.url}", "POST", {"X-Key": SECRET}, b"x")).status == 200
    assert (await call(f"{url}/307?to={other_api.url}", "POST", {"X-Key": SECRET}, b"x")).status == 307
    [seen] = other_api.seen
    assert ("X-Key" in seen.headers, "Authorization" in seen.headers, seen.body) == (False, False, b"")


async def test_redirects_are_bounded_and_stay_on_http(call, api):
    assert "redirected more than" in str((await failure(call(f"{api.url}/redirect/302"))).cause)
    assert len(api.seen) == 1 + MAX_REDIRECTS
    assert (await failure(call(f"{api.url}/redirect/302?to=file:///{SECRET}"))).kind == "httpInvalid"


@pytest.mark.parametrize(
    "mistake",
    [{"url": SECRET}, {"method": "G T"}, {"headers": {f"A {SECRET}": "x"}}, {"headers": {"A": f"{SECRET}\r\nB: c"}}],
)
async def test_a_malformed_request_is_not_sent(call, api, mistake):
    assert (await failure(call(**{"url": api.url} | mistake))).kind == "httpInvalid"
    assert not api.seen


@pytest.mark.parametrize(("pack", "headers"), [(bytes, {}), (gzip.compress, {"Content-Encoding": "gzip"})])
async def test_the_cap_counts_unpacked_bytes(call, api, pack, headers):
    api.answer = {"body": pack(b"x" * MIB), "headers": headers}
    assert (await call(api.url)).text == "x" * MIB
    api.answer = {"body": pack(b"x" * (MIB + 1)), "headers": headers}
    assert (await failure(call(f"{api.url}/{SECRET}"))).kind == "httpTooLarge"


async def test_a_dripping_body_meets_the_deadline(call):
    server, host = await raw_server(b"HTTP/1.1 200 OK\r\n\r\n", repeat=b"x")
    async with server:
        assert (await failure(call(f"http://{host}/{SECRET}", timeout_ms=100))).kind == "httpTimeout"


@pytest.mark.parametrize(
    ("scheme", "answer", "cause"),
    [
        ("http", b"", "closed the connection"),
        ("http", b"220 mail ready\r\n\r\n", "not valid HTTP"),
        ("http", b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nx", "cut short"),
        ("http", b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: 9\r\n\r\nnot gzip!", "not valid HTTP"),
        ("https", b"HTTP/1.1 400 Bad Request\r\n\r\n", "HTTPS"),
    ],
)
async def test_a_broken_answer_is_explained(call, scheme, answer, cause):
    server, host = await raw_server(answer)
    async with server:
        failed = await failure(call(f"{scheme}://{host}/{SECRET}"))
    assert failed.kind == "httpConnection"
    assert cause in str(failed.cause)


async def test_an_unknown_name_is_explained(call, dns):
    assert str((await failure(call(f"http://typo.test/{SECRET}"))).cause) == "The name typo.test was not found in DNS."


async def test_running_out_of_sockets_is_the_servers_fault(call, api, monkeypatch):
    def no_socket(*_, **__):
        raise OSError(errno.EMFILE, "Too many open files")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="Too many open files"):
        patch.setattr(socket, "socket", no_socket)
        await call(api.url)


async def test_slow_hosts_and_slow_names_hold_up_nobody(call, api, dns):
    dns["erp.test"] = ["127.0.0.1"]
    urls = [f"{api.url}/hang"] * 150 + [f"http://slow{number}.test" for number in range(50)]
    waiting = [asyncio.create_task(call(url)) for url in urls]
    await asyncio.sleep(0)
    assert (await call(f"http://erp.test:{api.port}")).status == 200
    assert not any(task.done() for task in waiting)
    for task in waiting:
        task.cancel()
    await asyncio.wait(waiting)
