import re

_ESCAPED_NUL = re.compile(r"(\\\\)|\\u0000")


def well_formed(text: str) -> str:
    """JSON can spell half of a surrogate pair, as when a name is cut inside an emoji. UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable(text: str) -> str:
    """PostgreSQL cannot hold NUL either."""
    return well_formed(text).replace("\0", "\ufffd")


def without_nul(json_text: str) -> str:
    """The same, for every string in a JSON text."""
    return _ESCAPED_NUL.sub(lambda match: match[1] or "\ufffd", json_text) if "\\u0000" in json_text else json_text
