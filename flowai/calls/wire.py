"""Between what an author writes and what travels: URLs, headers, and the text of a response."""

import codecs
import re
from base64 import b64encode
from contextlib import suppress
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

from yarl import URL

from flowai.calls.addresses import canonical_host
from flowai.engine.calls import CallFailed
from flowai.engine.wording import Phrase

_BARE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_NOT_IN_A_HEADER = re.compile(r"[\x00-\x08\n-\x1f\x7f\ud800-\udfff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# Pasted from a browser, these would misframe a connection that other calls share, or ask for what we cannot unpack.
_SET_BY_THE_CLIENT = {"accept-encoding", "content-length", "transfer-encoding"}
_BYTE_ORDER_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# Servers that declare the first two often send their supersets. The rest are codecs of Python's, not charsets.
_READ_AS = {"iso8859-1": "cp1252"} | dict.fromkeys(
    ["ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape"], "utf-8"
)


def parse_url(text: str) -> URL:
    """Escape what was typed literally, and keep each %XX as it is: decoded, a contact's `..` would climb the path.

    Raises ValueError, whose message may quote the URL.
    """
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("not an HTTP URL")
    host = canonical_host(unquote(parts.hostname))
    authority = (f"[{host}]" if ":" in host else host) + ("" if parts.port is None else f":{parts.port}")
    if credentials := parts.netloc.rpartition("@")[0]:
        authority = f"{quote(unquote_to_bytes(credentials), safe=':')}@{authority}"
    return URL.build(
        scheme=parts.scheme,
        authority=authority,
        path=_escape(parts.path) or "/",
        query_string=_escape(parts.query),
        encoded=True,
    )


def _escape(text: str) -> str:
    return quote(_BARE_PERCENT.sub("%25", text), safe="%/?:@!$&'()*+,;=[]", errors="surrogateescape")


def checked_method(method: str) -> str:
    if not _TOKEN.fullmatch(method):
        raise CallFailed("httpInvalid", Phrase("The request's method is not valid."))
    return method.upper()


def checked_headers(headers: dict[str, str], url: URL) -> dict[str, str]:
    """The headers to send, with the URL's user and password unless the author wrote an Authorization."""
    checked = {}
    for name, value in headers.items():
        if not _TOKEN.fullmatch(name):
            raise CallFailed("httpInvalid", Phrase("A header's name is empty or has a space, a colon or an accent."))
        if _NOT_IN_A_HEADER.search(value):
            raise CallFailed("httpInvalid", Phrase("A header's value has a line break or another control character."))
        if name.lower() not in _SET_BY_THE_CLIENT:
            checked[name] = value
    if (url.raw_user or url.raw_password) and "authorization" not in map(str.lower, checked):
        credentials = unquote_to_bytes(f"{url.raw_user or ''}:{url.raw_password or ''}")
        checked["Authorization"] = f"Basic {b64encode(credentials).decode()}"
    return checked


def decode_text(body: bytes, charset: str | None) -> str:
    """Decode as a browser does: by the byte order mark, else the declared charset, else as UTF-8."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if body.startswith(mark):
            return body.removeprefix(mark).decode(encoding, "replace")
    with suppress(LookupError, ValueError):
        declared = codecs.lookup(charset or "utf-8").name
        if (encoding := _READ_AS.get(declared, declared)) != "utf-8":
            return _SURROGATE.sub("\ufffd", body.decode(encoding, "replace"))
    return body.decode("utf-8", "replace")
