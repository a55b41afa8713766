"""Webhooks are signed as the Standard Webhooks specification says, so that its libraries can verify them."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode

from flowai.engine.spec import Invalid
from flowai.engine.wording import Phrase

_PREFIX = "whsec_"


def new_secret() -> str:
    return _PREFIX + b64encode(secrets.token_bytes(32)).decode()


def check_secret(secret: str) -> str:
    encoded = secret.strip().removeprefix(_PREFIX)
    try:
        size = len(b64decode(encoded, validate=True))
    except ValueError:
        size = 0
    if not 24 <= size <= 64:
        raise Invalid(Phrase("A signing secret is 24 to 64 random bytes in base64, as from: openssl rand -base64 32"))
    return _PREFIX + encoded


def signed_headers(secret: str, id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    digest = hmac.digest(b64decode(secret.removeprefix(_PREFIX)), f"{id}.{timestamp}.".encode() + body, "sha256")
    return {"Webhook-Id": id, "Webhook-Timestamp": timestamp, "Webhook-Signature": f"v1,{b64encode(digest).decode()}"}
