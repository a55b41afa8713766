import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.formatting import for_channel

PIX = "00020126580014br.gov.bcb.pix62070503***63041D3D"


@pytest.mark.parametrize(
    ("markdown", "whatsapp", "plain"),
    [
        ("**bold** *slanted* ~~gone~~ `a*b`", "*bold* _slanted_ ~gone~ `a*b`", "bold slanted gone a*b"),
        ("# A **big** title\ntext", "*A big title*\n\ntext", "A big title\n\ntext"),
        ("**two\nlines**", "*two*\n*lines*", "two\nlines"),
        ("* a\n  * b\n\n3. c\n4. d", "- a\n  - b\n\n3. c\n4. d", None),
        ("[Track](https://a.example/é?x=1_2_3) <b@c.example>", "Track (https://a.example/é?x=1_2_3) b@c.example", None),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a | b\n1 | 2", None),
        ("```py\nx = 1\n```", "```x = 1```", "x = 1"),
        (f"2*3*4, snake_case_name, <b>, {PIX}", f"2*3*4, snake_case_name, <b>, {PIX}", None),
        ("Card **** **** 1234, CPF ***.982.247-**", "Card **** **** 1234, CPF ***.982.247-**", None),
        ("[1]: see above", "[1]: see above", None),
    ],
)
def test_markdown_becomes_what_the_channel_shows(markdown, whatsapp, plain):
    assert (for_channel(markdown, "whatsapp"), for_channel(markdown, "webchat")) == (whatsapp, plain or whatsapp)


@given(
    st.lists(st.sampled_from(["*", "**", "_", "~~", "\n", "\n\n", "# ", "- ", "> ", " ", "---", "word"]), max_size=12)
)
def test_no_word_is_lost(pieces):
    markdown = "".join(pieces)
    assert for_channel(markdown, "whatsapp").count("word") == markdown.count("word")
