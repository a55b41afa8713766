"""How a locale writes numbers, dates and phones."""

import re
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale
from babel.core import get_global, parse_locale
from babel.numbers import get_decimal_symbol, get_group_symbol

from flowai.engine.values.text import fold


@dataclass(frozen=True, slots=True)
class Conventions:
    decimal_mark: str
    group_mark: str
    upper_group_size: int  # India's 12,34,567 has groups of two above the thousands
    currency_signs: frozenset[str]  # folded
    date_order: str  # "dmy", "mdy", "ymd"...
    region: str


@lru_cache(maxsize=128)
def conventions(locale: str) -> Conventions:
    known = Locale.parse(locale.replace("-", "_"))
    date_fields = re.findall("[dmy]", known.date_formats["short"].pattern.lower())
    return Conventions(
        decimal_mark=get_decimal_symbol(known),
        group_mark=fold(get_group_symbol(known)) or " ",
        upper_group_size=known.decimal_formats[None].grouping[1],
        currency_signs=frozenset(map(fold, [*known.currency_symbols.values(), "US$", "R$", "BRL", "EUR", "USD"])),
        date_order="".join(dict.fromkeys(date_fields)),
        region=known.territory or _likely_region(known),
    )


def _likely_region(locale: Locale) -> str:
    likely = get_global("likely_subtags")
    return parse_locale(likely.get(str(locale)) or likely.get(locale.language, locale.language))[1] or ""
