"""The OpenAI SDK over FlowAI's own guarded HTTP client. The SDK is slow to import, so import this module late."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx2
import openai
from django.conf import settings
from yarl import URL

from agents.providers import Connection, ModelFault
from flowai.calls.http import HttpCaller
from flowai.engine.bot import MAX_HTTP_TIMEOUT_MS
from flowai.engine.calls import CallFailed, HttpRequest
from flowai.engine.wording import Phrase

_PASSING_STATUSES = {408, 409, 429}
_NO_CREDIT = {"insufficient_quota", "billing_not_active", "credit_balance_exhausted"}
_MAX_DETAIL_CHARS = 500


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, connection: Connection) -> None:
        own_host = [URL(connection.base_url).host or ""] if connection.is_the_servers else []
        self._connection, self._http = connection, HttpCaller([*settings.FLOWAI_HTTP_ALLOW, *own_host])

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {name: value for name, value in request.headers.items() if self._may_send(name)}
        if self._connection.api_key:
            headers["authorization"] = f"Bearer {self._connection.api_key}"
        timeout_ms = min(round(request.extensions["timeout"]["read"] * 1000), MAX_HTTP_TIMEOUT_MS)
        body = await request.aread()
        answer = await self._http.request(HttpRequest(request.method, str(request.url), headers, body, timeout_ms))
        kept = {"content-type": "application/json", "retry-after": answer.retry_after}
        return httpx2.Response(answer.status, headers=kept, text=answer.text)

    def _may_send(self, header: str) -> bool:
        # The SDK adds headers from the server's environment: its organisation, its project and custom ones.
        if self._connection.is_the_servers:
            return header not in ("authorization", "host")
        return header in ("accept", "content-type")

    async def aclose(self) -> None:
        await self._http.close()


def open_client(connection: Connection) -> openai.AsyncOpenAI:
    """It does not retry: the caller does, and holds nothing meanwhile."""
    http = httpx2.AsyncClient(transport=_Transport(connection), trust_env=False)
    return openai.AsyncOpenAI(api_key="set-in-transport", base_url=connection.base_url, http_client=http, max_retries=0)


@contextmanager
def faults_of(connection: Connection) -> Iterator[None]:
    """Turns whatever goes wrong in a call into a `ModelFault`."""
    try:
        yield
    except openai.APIStatusError as error:
        raise _refusal(error, connection.api_key) from None
    except (openai.APIConnectionError, CallFailed) as error:
        failure = error if isinstance(error, CallFailed) else error.__cause__
        if not isinstance(failure, CallFailed):
            raise failure or error from None
        is_passing = failure.kind in ("httpTimeout", "httpConnection")
        raise ModelFault("agentConnection", failure.cause, is_passing) from None


def _refusal(error: openai.APIStatusError, api_key: str) -> ModelFault:
    status, body = error.status_code, error.body
    detail = str((body.get("message") if isinstance(body, dict) else body) or "")
    detail = (detail.replace(api_key, "•••") if api_key else detail)[:_MAX_DETAIL_CHARS]
    fault = ModelFault(
        "agentProvider",
        Phrase("The AI provider answered HTTP %(status)s: %(detail)s", status=status, detail=detail),
        http_status=status,
        code=error.code,
    )
    if status == 402 or {str(error.type), str(error.code)} & _NO_CREDIT or "spend_limit" in str(error.code):
        fault.kind, fault.cause = "agentCredit", Phrase("The AI provider has no credit left: %(detail)s", detail=detail)
    elif status == 401:
        # The provider's own words quote part of the key.
        fault.kind, fault.cause = "agentKey", Phrase("The AI provider refused the API key.")
    elif status in _PASSING_STATUSES or status >= 500:
        fault.is_passing = True
        with suppress(ValueError, OverflowError):
            fault.retry_after_ms = round(float(error.response.headers["retry-after"]) * 1000)
    return fault
