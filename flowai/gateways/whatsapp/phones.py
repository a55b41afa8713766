"""WhatsApp may know a Brazilian, Mexican or Argentine number with a digit more or less than people dial."""

import re

_SPELLINGS = [
    # Brazilian landlines start with 2 to 5 and never took the ninth digit.
    (re.compile(r"(55[0-9]{2})([6-9][0-9]{7})"), r"\g<1>9\2"),
    (re.compile(r"521([0-9]{10})"), r"52\1"),
    (re.compile(r"54([0-9]{10})"), r"549\1"),
]


def canonical_phone(phone: str) -> str:
    """The same for all spellings of one number. It is for matching only: a reply goes to the number as it came."""
    for pattern, replacement in _SPELLINGS:
        if match := pattern.fullmatch(phone):
            return match.expand(replacement)
    return phone
