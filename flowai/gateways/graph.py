"""Meta's Graph API, which WhatsApp and Instagram share."""

import hmac
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Annotated, Any, TypeVar

import aiohttp
import msgspec
from asgiref.sync import async_to_sync
from django.conf import settings
from pydantic import Field, StringConstraints

from flowai.engine.messages import Outbound
from flowai.gateways.downloads import Downloader
from flowai.gateways.gateway import ChannelSpec, Gateway, Line, Remedy, SendFailed
from flowai.gateways.payloads import object_at

FACEBOOK = "https://graph.facebook.com"

_TIMEOUT = aiohttp.ClientTimeout(total=20, connect=5)

Result = TypeVar("Result")
AccountId = Annotated[str, Field(pattern=r"^[0-9]{1,64}$")]
Credential = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00-\x1f]*$")]


class MetaSpec(ChannelSpec):
    credential_fields = ("accessToken", "appSecret", "verifyToken")

    access_token: Credential | None = Field(None, repr=False)
    app_secret: Credential | None = Field(None, repr=False)
    verify_token: Credential | None = Field(None, repr=False)
    messages_per_second: Annotated[int, Field(gt=0, le=10**9)] = 80


def is_signed(body: bytes, signature: bytes, app_secret: str) -> bool:
    expected = b"sha256=" + hmac.digest(app_secret.encode(), body, "sha256").hex().encode()
    return hmac.compare_digest(expected, signature.lower())


def remedy_by_status(http_status: int, code: str) -> Remedy:
    """For an error whose code says nothing."""
    if http_status == 429 or (http_status >= 500 and not code):
        return Remedy.RETRY
    if http_status == 401:
        return Remedy.WAIT_FOR_OPERATOR
    return Remedy.RETRY_A_FEW_TIMES if http_status >= 500 else Remedy.GIVE_UP


class GraphClient:
    def __init__(self) -> None:
        self._http = aiohttp.ClientSession(
            timeout=_TIMEOUT, connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )
        self.files = Downloader()

    async def request(self, method: str, url: str, token: str, **options: Any) -> tuple[int, dict[str, Any]]:
        headers = {"Authorization": f"Bearer {token}"}
        if "json" in options:
            options["data"], headers["Content-Type"] = msgspec.json.encode(options.pop("json")), "application/json"
        try:
            async with self._http.request(method, url, headers=headers, allow_redirects=False, **options) as response:
                return response.status, object_at(msgspec.json.decode(await response.read()))
        except (msgspec.DecodeError, UnicodeDecodeError):
            return response.status, {}
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise SendFailed(Remedy.RETRY, "connection", type(error).__name__) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SendFailed(Remedy.WAIT_FOR_RECEIPT, "noAnswer", type(error).__name__) from None

    async def aclose(self) -> None:
        await self._http.close()
        await self.files.aclose()


def ask_meta(ask: Callable[[GraphClient, Line], Awaitable[Result]], line: Line) -> Result:
    """For code that has no event loop."""

    async def run() -> Result:
        async with aclosing(GraphClient()) as graph:
            return await ask(graph, line)

    return async_to_sync(run)()


class MetaGateway(Gateway):
    def host(self, line: Line) -> str:
        return FACEBOOK

    def classify(self, http_status: int, error: dict[str, Any]) -> SendFailed:
        raise NotImplementedError

    def per_second(self, line: Line, content: Outbound) -> int:
        return line.spec.messages_per_second

    async def call(
        self, graph: GraphClient, line: Line, method: str, path: str, is_versioned: bool = True, **options: Any
    ) -> dict[str, Any]:
        version = f"/{settings.FLOWAI_META_GRAPH_VERSION}" if is_versioned else ""
        url = f"{settings.FLOWAI_META_GRAPH_URL or self.host(line)}{version}/{path}"
        status, answer = await graph.request(method, url, line.spec.access_token, **options)
        if status != 200 or "error" in answer:
            failure = self.classify(status, object_at(answer, "error"))
            if failure.remedy is Remedy.WAIT_FOR_OPERATOR:
                # Meta quotes a malformed token in its complaint.
                failure.detail = failure.detail.replace(line.spec.access_token, "•••")
            raise failure
        return answer
