"""Meta's Graph API, which WhatsApp and Instagram share."""

import hmac
from typing import Annotated, Any

import aiohttp
import msgspec
from django.conf import settings
from pydantic import Field, StringConstraints

from flowai.base.text import well_formed
from flowai.gateways.gateway import ChannelSpec, Remedy, SendFailed

_TIMEOUT = aiohttp.ClientTimeout(total=20, connect=5)

AccountId = Annotated[str, Field(pattern=r"^[0-9]{1,64}$")]
Credential = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00-\x1f]*$")]


class MetaSpec(ChannelSpec):
    credential_fields = ("accessToken", "appSecret", "verifyToken")

    access_token: Credential | None = Field(None, repr=False)
    app_secret: Credential | None = Field(None, repr=False)
    verify_token: Credential | None = Field(None, repr=False)
    messages_per_second: Annotated[int, Field(gt=0)] = 80


def is_signed(body: bytes, signature: bytes, app_secret: str) -> bool:
    expected = b"sha256=" + hmac.digest(app_secret.encode(), body, "sha256").hex().encode()
    return hmac.compare_digest(expected, signature.lower())


def object_at(value: Any, *keys: str) -> dict[str, Any]:
    """Any part of what Meta sends can be missing, or be of another type than its documentation says."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def objects_at(value: Any, key: str) -> list[dict[str, Any]]:
    items = value.get(key) if isinstance(value, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def text_at(value: dict[str, Any], key: str) -> str:
    found = value.get(key)
    return well_formed(str(found)) if isinstance(found, str | int | float) else ""


class GraphClient:
    def __init__(self) -> None:
        self._http = aiohttp.ClientSession(
            timeout=_TIMEOUT, connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar()
        )

    async def post(self, host: str, path: str, token: str, body: Any) -> tuple[int, dict[str, Any]]:
        url = f"{settings.FLOWAI_META_GRAPH_URL or host}/{settings.FLOWAI_META_GRAPH_VERSION}/{path}"
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        try:
            async with self._http.post(
                url, data=msgspec.json.encode(body), headers=headers, allow_redirects=False
            ) as response:
                return response.status, object_at(msgspec.json.decode(await response.read()))
        except msgspec.DecodeError:
            return response.status, {}
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise SendFailed(Remedy.RETRY, "connection", type(error).__name__) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise SendFailed(Remedy.WAIT_FOR_RECEIPT, "noAnswer", type(error).__name__) from None

    async def aclose(self) -> None:
        await self._http.close()
