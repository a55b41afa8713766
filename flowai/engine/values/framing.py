r"""Makes RE2's `\b`, `\w` and `\s`, which know only ASCII, work in every alphabet.

Each character of the text is put in a frame: between two copies of an ASCII marker that tells its kind, so that
"é!" becomes "_é_-!-". Each part of the pattern that reads one character is rewritten to read one frame. RE2's own
`\b`, `^` and `$` then stand between frames, where they see only markers, and `\w` is "a frame that opens with _".
"""

import re
import unicodedata
from functools import lru_cache

from flowai.engine.values.text import map_characters

_WORD, _SPACE, _LINE_BREAK, _OTHER = "_", " ", "\n", "-"
_MARKERS = frozenset((_WORD, _SPACE, _LINE_BREAK, _OTHER))
_SHORTHANDS = {
    r"\w": frozenset((_WORD,)),
    r"\W": _MARKERS - {_WORD},
    r"\s": frozenset((_SPACE, _LINE_BREAK)),
    r"\S": _MARKERS - {_SPACE, _LINE_BREAK},
}
_ANY_MARKER = r"[\x00-\x7f]"
_ANY_CHARACTER = "(?s:.)"
_NO_CHARACTER = r"\P{Any}"
ANY_FRAME = _ANY_MARKER + _ANY_CHARACTER + _ANY_MARKER

# RE2's syntax, as far as it takes to tell where each part of a valid pattern ends.
_CHARACTER = r"(?:\\x\{\w+\}|\\x..|\\[0-7]{1,3}|\\.|.)"
_NAMED_SET = r"(?:\\[pP]\{[^}]*\}|\\[pP].|\\[dDsSwW])"
_CLASS_ITEM = rf"(?:\[:\^?[a-z]+:\]|{_NAMED_SET}|{_CHARACTER}(?:-(?!\]){_CHARACTER})?)"
_COUNT = "(?:0|[1-9][0-9]{0,8})"
_PART = re.compile(
    rf"""
      \\Q (?P<quoted>.*?) (?:\\E|\Z)
    | \[ (?P<negated>\^?) (?P<items>{_CLASS_ITEM}+?) \]
    | (?P<structure> \(\?P?<[^>]*> | \(\?[imsU-]*[:)] | \{{{_COUNT}(?:,{_COUNT}?)?\}} | \\[AzbB] | [()|*+?^$] )
    | {_NAMED_SET} | {_CHARACTER}
    """,
    re.VERBOSE | re.DOTALL,
)


def frame_text(text: str) -> bytes:
    # Half of a surrogate pair has no UTF-8, and is read as "?".
    return map_characters(_frame_character, text).encode(errors="replace")


def frame_pattern(valid_pattern: str) -> str:
    return _PART.sub(_frame_part, valid_pattern)


@lru_cache(maxsize=4096)
def _frame_character(character: str) -> str:
    # Vowel signs are part of a word; the selector that ends an emoji such as "❤️" is not.
    is_sign = unicodedata.category(character) in ("Mn", "Mc") and not "\ufe00" <= character <= "\ufe0f"
    if character.isalnum() or character == "_" or is_sign:
        marker = _WORD
    elif character.isspace():
        marker = _LINE_BREAK if character == "\n" else _SPACE
    else:
        marker = _OTHER
    return marker + character + marker


def _frame_part(part: re.Match[str]) -> str:
    if part["structure"]:
        return part[0]
    if part["quoted"] is not None:
        return "".join(_frame(_ANY_MARKER + rf"\x{{{ord(character):x}}}") for character in part["quoted"])
    if part["items"]:
        return _frame_class(re.findall(_CLASS_ITEM, part["items"], re.DOTALL), negated=bool(part["negated"]))
    if part[0] in _SHORTHANDS:
        return _frame(_one_of(_SHORTHANDS[part[0]]) + _ANY_CHARACTER)
    return _frame(_ANY_MARKER + part[0])


def _frame_class(items: list[str], *, negated: bool) -> str:
    markers = frozenset(marker for item in items for marker in _SHORTHANDS.get(item, ()))
    # An empty set holds each shorthand's place, or `[a\w-z]` would become the range `[a-z]`.
    others = "".join(_NO_CHARACTER if item in _SHORTHANDS else item for item in items)
    if negated:
        return _frame(f"{_one_of(_MARKERS - markers)}[^{others}]")
    return _frame(f"(?:{_one_of(markers)}{_ANY_CHARACTER}|{_one_of(_MARKERS - markers)}[{others}])")


def _one_of(markers: frozenset[str]) -> str:
    return f"[{re.escape(''.join(sorted(markers)))}]" if markers else _NO_CHARACTER


def _frame(marker_and_character: str) -> str:
    return f"(?:{marker_and_character}{_ANY_MARKER})"
