"""Credentials and secrets at rest, in PostgreSQL and in Redis."""

import base64
from functools import cache
from typing import Any

import msgspec
from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import models
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _


@cache
def _cipher(*secret_keys: str) -> MultiFernet:
    digests = (salted_hmac("flowai.encryption", "", key, algorithm="sha256").digest() for key in secret_keys)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(digest)) for digest in digests)


def encrypt(value: Any) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(msgspec.json.encode(value)).decode()


def decrypt(token: str | bytes) -> Any:
    try:
        return msgspec.json.decode(_cipher(settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS).decrypt(token))
    except InvalidToken:
        message = _("Stored secrets were encrypted with another key. Set FLOWAI_SECRET_KEY to the key that was used.")
        raise ImproperlyConfigured(message) from None


class EncryptedField(models.Field):
    """Holds any JSON value."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str:
        return encrypt(value)

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else decrypt(value)
