"""Numbers as people write them. They stay digit strings, so that a long one loses nothing to rounding."""

import re
import unicodedata
from decimal import Decimal

from flowai.engine.values.locales import Conventions, conventions
from flowai.engine.values.text import fold

_AMOUNT = re.compile(r"(?P<before>[^0-9.,]{0,12})(?P<figure>[0-9.,](?:[0-9.,' ]*[0-9.,])?)(?P<after>[^0-9.,]{0,12})")
_LONE_SEPARATOR = re.compile(r"([0-9]*+)[.,]([0-9]*+)")
_DIGITS = re.compile(r"[0-9]*+")
_PLAIN_DECIMAL = re.compile(r"-?[0-9]++(?:\.[0-9]++)?")


def read_number(text: str, locale: str) -> str | None:
    """The canonical form (`-1234.5`) of a number in the locale's writing, with or without a currency sign."""
    return _read_folded(fold(text), locale)


def comparable_number(folded: str, locale: str) -> Decimal | None:
    """Reads the canonical form first, then the locale's, then any plain decimal that an API may have sent."""
    plain = folded if _PLAIN_DECIMAL.fullmatch(folded) else None
    # No canonical fraction ends in zero, which leaves a Brazilian's "1.500" to the locale.
    number = plain if plain and not plain.endswith("0") else _read_folded(folded, locale) or plain
    return None if number is None else Decimal(number)


def _read_folded(folded: str, locale: str) -> str | None:
    amount = _AMOUNT.fullmatch(folded)
    if not amount:
        return None
    written = conventions(locale)
    sign = _sign(amount["before"].replace(" ", ""), amount["after"].strip(), written)
    parts = _whole_and_fraction(amount["figure"], written)
    if sign is None or parts is None or not any(parts):
        return None
    magnitude = f"{parts[0].lstrip('0') or '0'}.{parts[1]}".rstrip("0").removesuffix(".")
    return magnitude if magnitude == "0" else sign + magnitude


def _sign(before: str, after: str, written: Conventions) -> str | None:
    """The minus, if any. None if what surrounds the figure is more than one sign and one currency."""
    if before.startswith(("-", "+")):
        sign, before = before[0], before[1:]
    elif before.endswith(("-", "+")):
        sign, before = before[-1], before[:-1]
    else:
        sign = ""
    currency = before or after
    if (before and after) or (currency and not _is_currency_sign(currency, written)):
        return None
    return sign.removeprefix("+")


def _is_currency_sign(text: str, written: Conventions) -> bool:
    return text in written.currency_signs or (len(text) == 1 and unicodedata.category(text) == "Sc")


def _whole_and_fraction(figure: str, written: Conventions) -> tuple[str, str] | None:
    lone = _LONE_SEPARATOR.fullmatch(figure)
    # Nobody writes five hundred as "0,500": with no thousands before it, a separator groups nothing.
    if lone and (len(lone[2]) != 3 or not lone[1].strip("0")):
        return lone[1], lone[2]
    whole, _, fraction = figure.partition(written.decimal_mark)
    groups = whole.split(written.group_mark)
    digits = "".join(groups)
    if not _DIGITS.fullmatch(digits + fraction):
        return None
    if len(groups) > 1 and not any(_is_grouped_by(size, groups) for size in (3, written.upper_group_size)):
        return None
    return digits, fraction


def _is_grouped_by(size: int, groups: list[str]) -> bool:
    first, *middle, last = groups
    return 0 < len(first) <= size and first[0] != "0" and len(last) == 3 and all(len(group) == size for group in middle)
