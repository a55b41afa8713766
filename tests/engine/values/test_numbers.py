from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.values.rules import canonical

from .strategies import locales, seeded


@pytest.mark.parametrize(
    ("text", "in_brazil", "in_english"),
    [
        ("42", "42", "42"),
        ("1.234,50", "1234.5", None),
        ("1,234.50", None, "1234.5"),
        ("R$ 12,5", "12.5", "12.5"),
        ("12.5", "12.5", "12.5"),
        ("1,2345", "1.2345", "1.2345"),
        ("1.234", "1234", "1.234"),
        ("1,234", "1.234", "1234"),
        ("1.000", "1000", "1"),
        ("1.234.567", "1234567", None),
        ("1234,567", "1234.567", None),
        ("0,500", "0.5", "0.5"),
        ("0.500", "0.5", "0.5"),
        (",5", "0.5", "0.5"),
        ("12.", "12", "12"),
        ("100,00", "100", "100"),
        ("007", "7", "7"),
        ("-0,00", "0", "0"),
        ("+5", "5", "5"),
        ("−5", "-5", "-5"),
        ("-R$ 1.234,50", "-1234.5", None),
        ("r$-3", "-3", "-3"),
        ("\xa0R$\xa010 ", "10", "10"),
        ("US$ 3", "3", "3"),
        ("$1,000.00", None, "1000"),
        ("-9,90 €", "-9.9", "-9.9"),
        ("20 USD", "20", "20"),
        ("1️⃣0️⃣", "10", "10"),
        ("0,00000001", "0.00000001", "0.00000001"),
        ("1" * 5000 + ",10", "1" * 5000 + ".1", "1" * 5000 + ".1"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_number_is_read_by_the_locale(text, in_brazil, in_english):
    assert canonical("number", text, "pt-BR") == in_brazil
    assert canonical("number", text, "en") == in_english


@pytest.mark.parametrize("locale", ["en", "pt-BR"])
@pytest.mark.parametrize(
    "text",
    [
        *("", ".", "-", "R$", "twelve", "12abc", "1e5", "NaN", "Infinity", "0x10", "1_000", "10k", "10k$", "5%"),
        *("1,23,456", "1.23.456", "1..2", "12,34.5", "1.234,5,6", "01,234.5", "1 2", "2 300", "3/4", "1-2"),
        *("--5", "-$-5", "5-", "$5$", "10²", "1½", "1\0", "1\n2"),
    ],
)
def test_what_is_not_a_number(text, locale):
    assert canonical("number", text, locale) is None


@pytest.mark.parametrize(
    ("locale", "text", "number"),
    [
        ("fr", "1 234,5", "1234.5"),
        ("de-CH", "1'234.50", "1234.5"),
        ("de-CH", "1’000’000’000", "1000000000"),
        ("es-MX", "1,234.5", "1234.5"),
        ("en-IN", "₹12,34,567", "1234567"),
        ("en-IN", "1,234,567", "1234567"),
        ("pl", "12,50 zł", "12.5"),
    ],
)
def test_other_locales(locale, text, number):
    assert canonical("number", text, locale) == number


@seeded
@given(st.integers(-(10**20), 10**20), st.integers(0, 6), locales)
def test_a_number_written_by_the_locale_reads_back(units, places, locale):
    number = Decimal(units).scaleb(-places)
    text = format_decimal(number, locale=locale.replace("-", "_"), decimal_quantization=False)
    assert canonical("number", text, locale) == f"{number.normalize():f}"
