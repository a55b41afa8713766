import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.values.text import compose, fold

from .strategies import any_text, seeded


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Yes\r\n", "yes"),
        ("NÃO", "nao"),
        ("Na\u0303o", "nao"),
        ("\xa0Promoção\u200b ", "promocao"),
        ("meu\xa0pedido", "meu pedido"),
        ("two  spaces", "two  spaces"),
        ("Straße", "strasse"),
        ("İSTANBUL", "istanbul"),
        ("Łódź", "lodz"),
        ("2ª via", "2a via"),
        ("don’t", "don't"),
        ("1️⃣", "1"),
        ("２", "2"),
        ("٣", "3"),
        ("10²", "10²"),
        ("❤️", "❤"),
        ("a\0B", "a\0b"),
        ("한글", "한글"),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize(
    ("one", "other"),
    [("👍", "👍🏽"), ("🇧🇷", "🇵🇹"), ("👩\u200d💻", "👩💻"), ("#️⃣", "*️⃣"), ("≠", "="), ("कम", "काम"), ("かき", "かぎ")],
)
def test_fold_keeps_different_things_apart(one, other):
    assert fold(one) != fold(other)


def test_every_pictograph_folds_to_something_of_its_own():
    pictographs = [chr(code) for code in (*range(0x2600, 0x27C0), *range(0x1F170, 0x1FB00))]
    assert len({fold(pictograph + "\ufe0f") for pictograph in pictographs} - {""}) == len(pictographs)


@seeded
@given(any_text)
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@seeded
@given(st.text(st.characters(max_codepoint=0x17F)))
def test_fold_ignores_case_encoding_and_outer_spaces(text):
    assert fold(f"\xa0{unicodedata.normalize('NFD', text.upper())} ") == fold(text)


@seeded
@given(st.text("ae👍 \u0301\u0327", max_size=30))
def test_compose_is_nfc(text):
    assert compose(text) == unicodedata.normalize("NFC", text)


def test_a_pile_of_marks_loses_nothing():
    text = "e" + "\u0301\u0316" * 1000
    assert sorted(unicodedata.normalize("NFD", compose(text))) == sorted(text)
