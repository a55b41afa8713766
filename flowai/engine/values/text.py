"""Text with the differences that people do not mean taken out."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

# Soft hyphen, zero-width space, word joiner, BOM, and the direction marks that come along with a pasted phone number.
# The zero-width joiner is not among them: it tells one emoji from another.
_INVISIBLE = "\xad\u200b\u2060\ufeff\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))

# Not every combining mark is an accent: without its marks, a Hindi, Thai or Japanese word is another word.
_ACCENTS = re.compile(
    "[\u0300-\u0337\u0339-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"  # Latin, Greek and Cyrillic, less the stroke of "≠"
    "\u05b0-\u05bc\u064b-\u0652"  # the optional vowels of Hebrew and Arabic
    "\ufe00-\ufe0f\u20e3]"  # emoji style and the keycap
)
_PLAIN_FORMS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys(_INVISIBLE, "")
)
_POSSIBLE_PILE_OF_MARKS = re.compile(r"[^\w\x00-\x7f]{32}")


def trim(text: str) -> str:
    """Without outer spaces, seen or unseen."""
    return text.strip(_SPACES + _INVISIBLE)


def fold(text: str) -> str:
    """The same for texts that differ only in case, accents, outer spaces or the keyboard's typography."""
    if text.isascii():
        return text.strip().lower()
    return compose(map_characters(_fold_character, text)).strip()


def compose(text: str) -> str:
    """Unicode's NFC, in which a letter and its accent are one character."""
    # Python sorts a letter's marks in quadratic time, so a pile of them is normalised a piece at a time.
    cuts = [0, *(pile.end() for pile in _POSSIBLE_PILE_OF_MARKS.finditer(text)), len(text)]
    return "".join(unicodedata.normalize("NFC", text[start:end]) for start, end in pairwise(cuts))


def map_characters(change: Callable[[str], str], text: str) -> str:
    return text.translate({ord(character): change(character) for character in set(text)})


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    # Compatibility forms would spell some emoji out, and turn "10²" into "102".
    keeps_shape = category in ("So", "Sk", "No")
    decomposed = unicodedata.normalize("NFD" if keeps_shape else "NFKD", character)
    return _ACCENTS.sub("", decomposed.casefold()).translate(_PLAIN_FORMS)
