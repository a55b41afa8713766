from typing import Any

REFUSED = 4403
"""The close code after which a client should not reconnect."""


def _header(scope: dict[str, Any], name: bytes) -> str:
    return dict(scope["headers"]).get(name, b"").decode("latin-1").lower()


def origin_of(scope: dict[str, Any]) -> str:
    return _header(scope, b"origin")


def is_from_own_page(scope: dict[str, Any]) -> bool:
    """Browsers let any site open a socket to any other, with the user's cookies."""
    return origin_of(scope).partition("://")[2] == _header(scope, b"host") != ""
