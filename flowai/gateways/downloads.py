"""Fetches the files that contacts send. Their URLs come from outside, so they may reach no private address."""

import asyncio
from functools import cached_property
from typing import IO

import aiohttp
from django.conf import settings
from yarl import URL

from flowai.calls.addresses import AddressPolicy, canonical_host, is_address
from flowai.calls.resolver import AddressRefused, GuardedResolver
from flowai.calls.wire import parse_url
from flowai.gateways.gateway import MB, Remedy, SendFailed

MAX_FILE_BYTES = 100 * MB
_META_DOMAINS = (".facebook.com", ".fbsbx.com", ".fbcdn.net", ".whatsapp.net")
_TIMEOUT = aiohttp.ClientTimeout(total=300, connect=10, sock_read=30)


def _is_graph_stand_in(url: URL) -> bool:
    return bool(settings.FLOWAI_META_GRAPH_URL) and url.origin() == URL(settings.FLOWAI_META_GRAPH_URL).origin()


def may_have_token(url: URL) -> bool:
    return _is_graph_stand_in(url) or (url.scheme == "https" and (url.raw_host or "").endswith(_META_DOMAINS))


class Downloader:
    def __init__(self) -> None:
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def download(self, address: str, into: IO[bytes], token: str | None = None) -> str:
        """Returns the MIME type. Give `token` only with an address that the Graph API itself has named."""
        try:
            url = parse_url(address).with_user(None)
            # aiohttp drops the header when a redirect leads to another origin.
            headers = {"Authorization": f"Bearer {token}"} if token and may_have_token(url) else {}
            is_guarded = not (token and _is_graph_stand_in(url))
            async with self._session(is_guarded).get(url, headers=headers, allow_redirects=is_guarded) as response:
                if response.status != 200:
                    raise SendFailed(Remedy.RETRY, f"http{response.status}", "")
                await _copy(response, into)
                return response.content_type
        except (AddressRefused, ValueError):
            raise SendFailed(Remedy.GIVE_UP, "addressRefused", "") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SendFailed(Remedy.RETRY, "connection", type(error).__name__) from None

    async def aclose(self) -> None:
        for session in self._sessions.values():
            await session.close()

    @cached_property
    def _policy(self) -> AddressPolicy:
        return AddressPolicy(settings.FLOWAI_HTTP_ALLOW)

    def _session(self, is_guarded: bool) -> aiohttp.ClientSession:
        if is_guarded not in self._sessions:
            self._sessions[is_guarded] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(resolver=GuardedResolver(self._policy) if is_guarded else None, limit=0),
                middlewares=[self._check_address] if is_guarded else [],
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=_TIMEOUT,
            )
        return self._sessions[is_guarded]

    async def _check_address(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Runs for every redirect too. The resolver is asked about names only."""
        host = canonical_host(request.url.raw_host or "")
        if is_address(host) and not self._policy.permits(host, host):
            raise AddressRefused
        return await send(request)


async def _copy(response: aiohttp.ClientResponse, into: IO[bytes]) -> None:
    async for chunk in response.content.iter_chunked(MB):
        if max(response.content_length or 0, into.tell() + len(chunk)) > MAX_FILE_BYTES:
            raise SendFailed(Remedy.GIVE_UP, "tooLarge", "")
        await asyncio.to_thread(into.write, chunk)
