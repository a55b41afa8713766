from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.values.rules import canonical

from .strategies import any_text, locales, seeded

RULES = ["text", "number", "date", "email", "phone", "cpf", "cnpj", "cep", "regex"]


@pytest.mark.parametrize(
    ("locale", "text", "value"),
    [
        ("pt-BR", "3/4/2027", "2027-04-03"),
        ("pt-BR", "03-04-27", "2027-04-03"),
        ("pt-BR", " 3.4.2027 ", "2027-04-03"),
        ("pt-BR", "3 / 4 / 2027", "2027-04-03"),
        ("pt-BR", "2027-04-03", "2027-04-03"),
        ("pt-BR", "2027/4/3", "2027-04-03"),
        ("en", "3/4/2027", "2027-03-04"),
        ("en", "2027-04-03", "2027-04-03"),
        ("en-GB", "3/4/2027", "2027-04-03"),
        ("es-MX", "3/4/27", "2027-04-03"),
        ("ja", "27/4/3", "2027-04-03"),
        ("pt-BR", "1/1/49", "2049-01-01"),
        ("pt-BR", "1/1/50", "1950-01-01"),
        ("pt-BR", "29/02/2028", "2028-02-29"),
        ("pt-BR", "29/02/2027", None),
        ("pt-BR", "31/04/2027", None),
        ("pt-BR", "12/25/2027", None),
        ("en", "25/12/2027", None),
        ("en", "2027-13-01", None),
        ("pt-BR", "0/4/2027", None),
        ("pt-BR", "3/4/202", None),
        ("pt-BR", "3/4/7", None),
        ("pt-BR", "3/4/20277", None),
        ("pt-BR", "3/4", None),
        ("pt-BR", "3/4-2027", None),
        ("pt-BR", "amanhã", None),
    ],
)
def test_date(locale, text, value):
    assert canonical("date", text, locale) == value


@seeded
@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)), locales)
def test_a_date_written_by_the_locale_reads_back(day, locale):
    assert canonical("date", format_date(day, "short", locale.replace("-", "_")), locale) == day.isoformat()
    assert canonical("date", day.isoformat(), locale) == day.isoformat()


@pytest.mark.parametrize(
    "text",
    [
        "(11) 98765-4321",
        "11987654321",
        "11 9 8765.4321",
        "+55 11 98765-4321",
        "(+55) 11 98765-4321",
        "+55 (011) 98765-4321",
        "5511987654321",
        "005511987654321",
        "011 98765-4321",
        "0 21 11 98765-4321",
        "\u202a+55\xa011\xa098765\u20114321\u202c",
    ],
)
def test_a_brazilian_mobile_however_it_is_typed(text):
    assert canonical("phone", text, "pt-BR") == "+5511987654321"


@pytest.mark.parametrize(
    ("locale", "text", "value"),
    [
        ("pt", "(11) 3333-4444", "+551133334444"),
        ("pt-BR", "55 99123-4567", "+5555991234567"),
        ("pt-BR", "+1 415 555 2671", "+14155552671"),
        ("en", "(415) 555-2671", "+14155552671"),
        ("en", "1-415-555-2671", "+14155552671"),
        ("en", "5511987654321", "+5511987654321"),
        ("en-GB", "07400 123456", "+447400123456"),
        ("es-MX", "55 1234 5678", "+525512345678"),
        ("es-419", "+52 55 1234 5678", "+525512345678"),
        ("es-419", "55 1234 5678", None),
        ("pt-BR", "98765-4321", None),
        ("pt-BR", "(11) 9876-5432", None),
        ("pt-BR", "(91) 98765-43210", None),
        ("pt-BR", "(20) 98765-4321", None),
        ("en", "1-800-FLOWERS", None),
        ("en", "12345", None),
        ("en", "(---)", None),
    ],
)
def test_phone(locale, text, value):
    assert canonical("phone", text, locale) == value


@pytest.mark.parametrize(
    ("rule", "text", "value"),
    [
        ("text", "\xa0 Olá,  Mundo\n", "Olá,  Mundo"),
        ("text", "👍", "👍"),
        ("text", " \xa0\u200b\n", None),
        ("email", " Ana.Silva+Loja@Example.COM.br ", "ana.silva+loja@example.com.br"),
        ("email", "o'neil@my-shop.example.", "o'neil@my-shop.example"),
        ("email", "<mailto:ana@example.com>", "ana@example.com"),
        ("email", "ana@promoc\u0327a\u0303o.example", "ana@promoção.example"),
        ("email", "joão@example.com", None),
        ("email", "ana@example", None),
        ("email", "ana@example.c", None),
        ("email", "ana@example,com", None),
        ("email", "ana@example..com", None),
        ("email", "ana@-example.com", None),
        ("email", "ana..silva@example.com", None),
        ("email", "ana silva@example.com", None),
        ("email", "ana@example.com\nbia@example.com", None),
        ("email", "@example.com", None),
        ("cpf", "529.982.247-25", "52998224725"),
        ("cpf", "529 982 247/25", "52998224725"),
        ("cpf", "01234567890", "01234567890"),
        ("cpf", "1234567890", None),
        ("cpf", "529.982.247-24", None),
        ("cpf", "111.111.111-11", None),
        ("cpf", "11.222.333/0001-81", None),
        ("cnpj", "11.222.333/0001-81", "11222333000181"),
        ("cnpj", "00000000000191", "00000000000191"),
        ("cnpj", "12.abc.345/01de-35", "12ABC34501DE35"),
        ("cnpj", "12.ABC.345/01DE-36", None),
        ("cnpj", "11.222.333/0001-80", None),
        ("cnpj", "00.000.000/0000-00", None),
        ("cep", "01310-100", "01310100"),
        ("cep", "01.310–100", "01310100"),
        ("cep", "01310100", "01310100"),
        ("cep", "1310-100", None),
        ("cep", "013101000", None),
        ("cep", "0131O100", None),
    ],
)
def test_rules_that_need_no_locale(rule, text, value):
    assert canonical(rule, text, "en") == value


@pytest.mark.parametrize(
    ("text", "value"),
    [(" AB-12\n", "AB-12"), ("ab-12", None), ("AB-123", None), ("xAB-12", None), ("E\u0301B-12", "E\u0301B-12")],
)
def test_regex_matches_the_whole_text_and_keeps_it_as_typed(text, value):
    assert canonical("regex", text, "en", r"[A-ZÉ]{2}-\d\d|none") == value


def test_an_unknown_rule_is_a_mistake_and_not_a_refusal():
    with pytest.raises(ValueError, match="'choice' is not a rule"):
        canonical("choice", "1", "en")


@seeded
@given(any_text, locales)
def test_any_text_is_refused_or_given_a_value_that_is_accepted_as_it_is(text, locale):
    for rule in RULES:
        value = canonical(rule, text, locale, r"\w+")
        assert value is None or canonical(rule, value, "en", r"\w+") == value


@pytest.mark.parametrize("unit", ["1.", "1 ", "a@", "\0", "\u0301\u0316"])
def test_a_megabyte_of_nonsense_is_only_text(unit):
    text = unit * (1_000_000 // len(unit.encode()))
    assert [rule for rule in RULES if canonical(rule, text, "pt-BR", r"(\d+)+x")] == ["text"]
