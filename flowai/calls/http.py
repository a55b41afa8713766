"""The HTTP requests of flows and tools.

A URL or a header can hold a secret, so no cause names more than the host, and no error of the client's is chained.
"""

import asyncio
import errno
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import aiohttp
from aiohttp.http import HttpProcessingError
from yarl import URL

from flowai.calls import wire
from flowai.calls.addresses import AddressPolicy, is_address
from flowai.calls.resolver import AddressRefused, GuardedResolver
from flowai.engine.calls import CallFailed, HttpRequest, HttpResponse
from flowai.engine.wording import Phrase

MAX_RESPONSE_MIB = 1
MAX_REDIRECTS = 10
_MAX_HEADER_BYTES = 32 << 10
# Under the 5 s at which Node, Apache and uvicorn hang up: a POST that crosses their hang-up cannot be sent again.
_KEEP_ALIVE_S = 4
_REDIRECTS = {301, 302, 303, 307, 308}
_OUT_OF_RESOURCES = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS}


@dataclass(frozen=True, slots=True)
class _Hop:
    method: str
    url: URL
    headers: dict[str, str]
    body: bytes | None

    @property
    def host(self) -> str:
        return self.url.raw_host or ""


class HttpCaller:
    def __init__(self, allowed: Sequence[str]) -> None:
        self._policy = AddressPolicy(allowed)

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                resolver=GuardedResolver(self._policy), limit=0, keepalive_timeout=_KEEP_ALIVE_S
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            headers={"User-Agent": "FlowAI"},
            skip_auto_headers=["Content-Type"],
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def request(self, request: HttpRequest) -> HttpResponse:
        """The answer, whatever its status. Raises CallFailed without one, or OSError if this server is at fault."""
        hop = _first_hop(request)
        try:
            async with asyncio.timeout(request.timeout_ms / 1000):
                for _ in range(1 + MAX_REDIRECTS):
                    async with await self._send(hop) as response:
                        following = _next_hop(hop, response)
                        if following is None:
                            text = await _read_text(hop, response)
                            return HttpResponse(response.status, text, response.headers.get("Retry-After", ""))
                    hop = following
        except AddressRefused:
            cause = Phrase(
                "%(host)s is not a public address. To call it, add it to FLOWAI_HTTP_ALLOW on the server.",
                host=hop.host,
            )
            raise CallFailed("httpRefused", cause) from None
        except TimeoutError:
            cause = Phrase("%(host)s did not answer within %(ms)s ms.", host=hop.host, ms=request.timeout_ms)
            raise CallFailed("httpTimeout", cause) from None
        except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
            if isinstance(error, OSError) and error.errno in _OUT_OF_RESOURCES:
                raise OSError(error.errno, os.strerror(error.errno)) from None
            raise CallFailed("httpConnection", _connection_cause(error, hop.host)) from None
        cause = Phrase("%(host)s redirected more than %(count)s times.", host=hop.host, count=MAX_REDIRECTS)
        raise CallFailed("httpConnection", cause)

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    async def _send(self, hop: _Hop) -> aiohttp.ClientResponse:
        # aiohttp asks the resolver about names only.
        if is_address(hop.host) and not self._policy.permits(hop.host, hop.host):
            raise AddressRefused
        return await self._session.request(
            hop.method, hop.url.with_user(None), headers=hop.headers, data=hop.body, allow_redirects=False
        )


def _first_hop(request: HttpRequest) -> _Hop:
    try:
        url = wire.parse_url(request.url)
    except ValueError:
        cause = Phrase("The URL is not valid. It must start with https:// or http:// and a host.")
        raise CallFailed("httpInvalid", cause) from None
    return _Hop(wire.checked_method(request.method), url, wire.checked_headers(request.headers, url), request.body)


def _next_hop(hop: _Hop, response: aiohttp.ClientResponse) -> _Hop | None:
    """Where a redirect leads, or None if the response is the answer."""
    location = response.headers.get("Location")
    if response.status not in _REDIRECTS or not location:
        return None
    try:
        url = wire.parse_url(str(hop.url.join(URL(location, encoded=True))))
    except ValueError:
        cause = Phrase("%(host)s redirected to something that is not an HTTP URL.", host=hop.host)
        raise CallFailed("httpInvalid", cause) from None

    method, headers, body = hop.method, hop.headers, hop.body
    if (response.status == 303 and method != "HEAD") or (response.status in (301, 302) and method == "POST"):
        method, body = "GET", None
        headers = {name: value for name, value in headers.items() if not name.lower().startswith("content-")}
    if (url.scheme, url.raw_host, url.port) == (hop.url.scheme, hop.url.raw_host, hop.url.port):
        return _Hop(method, url, headers, body)
    # Headers and bodies can hold secrets. Another origin gets no header, and a redirect that needs the body stops here.
    return None if body else _Hop(method, url, {}, None)


async def _read_text(hop: _Hop, response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    while chunk := await response.content.readany():
        body += chunk
        if len(body) > MAX_RESPONSE_MIB << 20:
            cause = Phrase("The answer from %(host)s is larger than %(mib)s MiB.", host=hop.host, mib=MAX_RESPONSE_MIB)
            raise CallFailed("httpTooLarge", cause)
    return wire.decode_text(bytes(body), response.charset)


def _connection_cause(error: Exception, host: str) -> Phrase:
    match error:
        case aiohttp.ClientConnectorDNSError():
            return Phrase("The name %(host)s was not found in DNS.", host=host)
        case aiohttp.ClientConnectorCertificateError():
            return Phrase("The certificate of %(host)s is expired, untrusted or made for another name.", host=host)
        case aiohttp.ClientSSLError():
            return Phrase("%(host)s did not accept a secure (HTTPS) connection.", host=host)
        case aiohttp.ClientConnectorError():
            return Phrase("Could not connect to %(host)s. It may be down, or the port may be wrong.", host=host)
        case aiohttp.ClientResponseError() | aiohttp.ClientPayloadError() | HttpProcessingError():
            return Phrase("The answer from %(host)s was cut short or is not valid HTTP.", host=host)
        case _:
            return Phrase("%(host)s closed the connection before it answered.", host=host)
