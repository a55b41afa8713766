"""Authors' regular expressions, in RE2's syntax and linear time."""

from functools import lru_cache
from typing import Any

import re2

from flowai.engine.values.framing import ANY_FRAME, frame_pattern, frame_text
from flowai.engine.values.text import compose

_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True


def pattern_problem(pattern: str) -> str | None:
    """Why the pattern cannot be used, in RE2's words. `search` and `full_match` raise on such a pattern."""
    try:
        _compiled(pattern, whole=False)
    except re2.error as error:
        return str(error.args[0].decode(errors="replace"))
    return None


def search(pattern: str, text: str) -> bool:
    return _compiled(pattern, whole=False).match(frame_text(compose(text))) is not None


def full_match(pattern: str, text: str) -> bool:
    return _compiled(pattern, whole=True).fullmatch(frame_text(compose(text))) is not None


@lru_cache(maxsize=256)
def _compiled(pattern: str, *, whole: bool) -> Any:
    pattern = compose(pattern)
    # As written first, so that an error quotes the author's own text and only valid syntax is framed.
    re2.compile(pattern.encode(errors="surrogatepass"), _OPTIONS)
    skipped = "" if whole else f"(?:{ANY_FRAME})*?"
    return re2.compile(f"{skipped}(?:{frame_pattern(pattern)})".encode(errors="surrogatepass"), _OPTIONS)
