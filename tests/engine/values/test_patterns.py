import re

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from flowai.engine.values.patterns import full_match, pattern_problem, search

from .strategies import any_text, seeded


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        (r"\bolá\b", "oi, olá!", True),
        (r"\bolá\b", "ola\u0301", True),
        ("\\bola\u0301\\b", "olá", True),
        (r"\bolá\b", "OLÁ", False),
        (r"(?i)\bolá\b", "OLÁ", True),
        (r"\bcaf\b", "café", False),
        (r"caf\B", "café", True),
        (r"\bsim\b", "❤️sim❤️", True),
        (r"^\w+$", "किताब", True),
        (r"\W", "ação", False),
        (r"^[\w.-]+$", "joão.da-silva", True),
        (r"^[^\W\d_]+$", "José", True),
        (r"^[^\W\d_]+$", "José2", False),
        (r"[!\w-~]", "{", False),
        (r"bom\sdia", "bom\xa0dia", True),
        (r"\d", "٣", False),
        (r"\\b", "\\b", True),
        (r"\Q\b.\E", "\\b.", True),
        (r"^.$", "👍", True),
        (r"^a.b$", "a\0b", True),
        (r"^a.b$", "a\ud83db", True),
        (r"[_ -]", "a!é", False),
        (r"(?m)^b$", "a\nb\nc", True),
        (r"^\w{1,1000}$", "é" * 1000, True),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_search(pattern, text, found):
    assert search(pattern, text) is found


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"(\w", r"missing ): (\w"),
        ("[a", "missing ]"),
        ("a)(b", "unexpected )"),
        ("*a", "no argument for repetition"),
        ("(?=a)", "(?="),
        (r"(a)\1", r"\1"),
        ("a{1001}", "{1001}"),
        (r"\pL{1000}", "too large"),
        ("\ud83d(", "missing )"),
    ],
    ids=ascii,
)
def test_a_bad_pattern_is_explained_and_nothing_is_logged(pattern, cause, capfd):
    assert cause in pattern_problem(pattern)
    assert capfd.readouterr().err == ""


def test_a_pattern_that_makes_backtracking_explode_gets_its_answer():
    assert not search(r"\b(\w+\s?)+$", "é" * 500_000 + "!")


def pieces(*choices, **sizes):
    return st.lists(st.sampled_from(choices), **sizes).map("".join)


def grown(inner):
    repeats = st.sampled_from(["", "*", "+", "?", "{2}", "{1,2}", "+?"])
    return (
        st.builds("{}{}".format, inner, inner)
        | st.builds("{}|{}".format, inner, inner)
        | st.builds("({}{}){}".format, st.sampled_from(["", "?:", "?i:", "?s:", "?m:"]), inner, repeats)
    )


CHARACTERS = ("a", "é", "É", "1", "_", " ", "!", "👍", r"\-", r"\n", r"\w", r"\W", r"\s", r"\S", r"\d", r"\D")
classes = st.builds("[{}{}]".format, st.sampled_from(["", "^"]), pieces(*CHARACTERS, "à-ÿ", min_size=1, max_size=3))
atoms = st.sampled_from([*CHARACTERS, ".", "^"]) | st.sampled_from([r"\b", r"\B"]) | classes
# Never empty, as Python before 3.14 finds no `\B` in an empty text.
unicode_texts = st.text("aAéÉж1_ \xa0\n!-👍", min_size=1, max_size=5)


@settings(seeded, max_examples=400)
@given(st.sampled_from(["", "(?i)"]), st.recursive(atoms, grown, max_leaves=6), st.lists(unicode_texts, min_size=5))
def test_patterns_mean_what_they_mean_in_python(flags, body, texts):
    pattern = flags + body
    for text in texts:
        assert search(pattern, text) is bool(re.search(pattern, text))
        assert full_match(pattern, text) is bool(re.fullmatch(pattern, text))


SYNTAX = (
    *"ab1_-^$.|*+?[]{}(),: ",
    *("[a", "[^", "[]", "-]", "{1}", "{1,}", "{01}", "(?i)", "(?P<n>a)", "(?<m>b)", "[:alpha:]", r"\Q", r"\E", r"\\"),
    *(r"\w", r"\W", r"\S", r"\b", r"\A", r"\z", r"\pL", r"\p{Lu}", r"\x61", r"\x{62}", r"\141", r"\]"),
)


@settings(seeded, max_examples=600)
@given(pieces(*SYNTAX, max_size=6), st.lists(st.text("abA1_-^[]{}\\: \n", max_size=3), min_size=5))
def test_on_ascii_every_piece_of_syntax_means_what_it_means_in_re2(pattern, texts):
    try:
        plain = re2.compile(pattern)
    except re2.error:
        assert pattern_problem(pattern)
        return
    assert pattern_problem(pattern) is None
    for text in texts:
        assert search(pattern, text) is bool(plain.search(text))
        assert full_match(pattern, text) is bool(plain.fullmatch(text))


@seeded
@given(any_text)
def test_any_text_is_made_of_word_and_other_characters(text):
    assert full_match(r"(\w|\W)*", text)
