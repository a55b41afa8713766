from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.values.comparisons import Comparison, compare
from flowai.engine.values.rules import canonical

from .strategies import any_text, locales, seeded

ORDERINGS = ["lessThan", "lessThanOrEquals", "greaterThanOrEquals", "greaterThan"]
HOLDING = {"<": ORDERINGS[:2], "=": ORDERINGS[1:3], ">": ORDERINGS[2:], "incomparable": []}


def orderings_that_hold(source, value, locale):
    return [comparison for comparison in ORDERINGS if compare(comparison, source, [value], locale)]


@pytest.mark.parametrize(
    ("comparison", "source", "values", "holds"),
    [
        ("equals", " NÃO ", ["sim", "nao"], True),
        ("equals", "nao sei", ["não"], False),
        ("equals", "👍", ["👎"], False),
        ("equals", "1.0", ["1"], False),
        ("equals", "", [""], True),
        ("equals", "", [], False),
        ("notEquals", "Sim", ["não", "sim"], False),
        ("notEquals", "talvez", ["não", "sim"], True),
        ("contains", "Quero o CARTÃO novo", ["pix", " cartao "], True),
        ("contains", "cartão", ["quero o cartão"], False),
        ("contains", "anything", ["", " "], False),
        ("notContains", "anything", [""], True),
        ("notContains", "via pix", ["boleto", "PIX"], False),
        ("notContains", "", ["pix"], True),
        ("startsWith", " Olá, bom dia", ["ola"], True),
        ("startsWith", "bom dia", ["dia", ""], False),
        ("endsWith", "até amanhã ", ["AMANHA"], True),
        ("endsWith", "bom dia", ["bom", ""], False),
        ("matches", "order 123 please", ["^x", r"\d{3}"], True),
        ("matches", "SIM", ["sim", ""], False),
        ("greaterThan", "5", ["many", "9", "4"], True),
        ("exists", "0", [], True),
        ("exists", " \xa0", [], False),
        ("notExists", "", [], True),
        ("notExists", "👍", [], False),
    ],
)
def test_compare(comparison, source, values, holds):
    assert compare(comparison, source, values, "pt-BR") is holds


@pytest.mark.parametrize(
    ("locale", "source", "order", "value"),
    [
        ("en", "10", ">", "9"),
        ("en", "-10", "<", "-9"),
        ("en", "0", "=", "-0.0"),
        ("en", "$1,234.50", "=", "1234.5"),
        ("en", "1.500", "=", "1.5"),
        ("en", "1" * 40 + "2", ">", "1" * 41),
        ("pt-BR", "1.234", "<", "2"),
        ("pt-BR", "R$ 1.234", ">", "2"),
        ("pt-BR", "1.234,50", "=", "1234.5"),
        ("pt-BR", "999", "<", "1.000"),
        ("pt-BR", "12.50", "=", "12,5"),
        ("pt-BR", "1234.500", "=", "1234.5"),
        ("en", "2027-04-03", ">", "2026-12-31"),
        ("en", "2027-04-03T23:00:00-03:00", "=", "2027-04-03"),
        ("en", "2027-04-03T23:00:00-03:00", ">", "2027-04-04T01:00:00Z"),
        ("en", "2027-04-03T10:00:00-03:00", "<", "2027-04-03 11:00"),
        ("en", "2027-04-03", "incomparable", "5"),
        ("en", "2027-02-30", "incomparable", "2027-01-01"),
        ("pt-BR", "03/04/2027", "incomparable", "2027-01-01"),
        ("en", "b", "incomparable", "a"),
        ("en", "", "incomparable", "0"),
        ("en", "", "incomparable", ""),
        ("en", "NaN", "incomparable", "1"),
    ],
)
def test_order(locale, source, order, value):
    assert orderings_that_hold(source, value, locale) == HOLDING[order]


@seeded
@given(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7))
def test_validated_numbers_keep_their_order(left, right):
    source, value = (canonical("number", f"{n / 1000:.3f}".replace(".", ","), "pt-BR") for n in (left, right))
    assert orderings_that_hold(source, value, "pt-BR") == HOLDING["<" if left < right else ">" if left > right else "="]


@pytest.mark.parametrize(
    ("source", "value", "holds"),
    [
        ("SIM", "sim", True),
        ("sin", "sim", False),
        ("simm", "sim", False),
        ("men", "menu", True),
        ("mneu", "menu", True),
        ("bolteo", "boleto", True),
        ("bulero", "boleto", False),
        ("atendnt", "atendente", True),
        ("atndnt", "atendente", False),
        ("PROMOSAO", "promoção", True),
        ("quero um boleto", "boleto", False),
        ("plnao 12", "plano 12", True),
        ("plano12", "plano 12", True),
        ("plano 13", "plano 12", False),
        ("plano 21", "plano 12", False),
        ("plano 1 2", "plano 12", False),
        ("plano 1", "plano 12", False),
        ("menu1", "menu", False),
        ("12345679", "12345678", False),
        ("ab 1234", "ac 1234", False),
        ("👎👍👍👍", "👍👍👍👍", False),
        ("", "", False),
    ],
)
def test_approximate_to(source, value, holds):
    assert compare("approximateTo", source, [value], "pt-BR") is holds


def test_a_value_as_long_as_a_document_is_only_approximate_to_itself():
    document = "word " * 200_000
    assert compare("approximateTo", document, [document], "en")
    assert not compare("approximateTo", "a" + document, [document], "en")


@seeded
@given(any_text, st.lists(any_text, max_size=3), locales)
def test_a_condition_holds_for_any_value_and_its_opposite_for_none(source, values, locale):
    for comparison in set(get_args(Comparison)) - {"matches", "exists", "notExists"}:
        combine = all if comparison.startswith("not") else any
        one_by_one = combine(compare(comparison, source, [value], locale) for value in values)
        assert compare(comparison, source, values, locale) is one_by_one
