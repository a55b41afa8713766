import pytest
from hypothesis import given
from hypothesis import strategies as st

from flowai.engine.messages import Choice, Link, Location, Media, Option, Template, Text
from flowai.gateways.fitting import UTF8, UTF16, fits, merged, split
from flowai.gateways.instagram import rendering as instagram
from flowai.gateways.whatsapp import rendering as whatsapp
from tests.support.meta import check_instagram, check_whatsapp

URL = "https://shop.example/a"
texts = st.builds(lambda words, times: words * times, st.text("aã😀 \n", max_size=12), st.sampled_from([1, 1, 3, 700]))
labels = texts.map(lambda text: text.strip() or "x")
options = st.lists(st.builds(Option, id=labels, title=labels, description=texts), min_size=1, max_size=15)
contents = st.one_of(
    st.builds(Text, text=labels),
    st.builds(Choice, text=texts, options=options),
    st.builds(Link, text=texts, label=labels, url=st.just(URL)),
    st.builds(Media, url=st.just(URL), caption=texts, filename=texts),
    st.builds(Location, latitude=st.just(1.5), longitude=st.just(2.5), name=texts, address=texts),
    st.builds(Template, name=st.just("t"), language=st.just("en"), parameters=st.lists(texts, max_size=3)),
)


@given(contents)
def test_nothing_makes_meta_refuse_a_send(content):
    assert [check_whatsapp(body) for body in whatsapp.render(content, "pt-BR")]
    assert [check_instagram(body) for body in instagram.render(content)]


@given(texts, st.integers(4, 50), st.sampled_from([UTF8, UTF16]))
def test_splitting_loses_nothing_but_spaces(text, limit, encoding):
    parts = split(text, limit, encoding)
    assert all(fits(part, limit, encoding) for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def choice(*titles):
    return Choice(text="Pick", options=[Option(id=str(index), title=title) for index, title in enumerate(titles)])


@pytest.mark.parametrize(
    ("titles", "form"),
    [
        (["a", "b", "c" * 20], "button"),
        (["a", "b" * 21], "list"),
        (["same", "same"], "list"),
        (list("abcdefghij"), "list"),
        (list("abcdefghijk"), "text"),
        (["a" * 25], "text"),
    ],
)
def test_a_whatsapp_choice_takes_the_form_that_fits(titles, form):
    (body,) = whatsapp.render(choice(*titles), "en")
    assert body.get("interactive", body)["type"] == form
    assert bool(list(whatsapp.degradations(choice(*titles)))) == (form == "text")


def test_an_instagram_choice_is_numbered_for_desktops_too():
    (body,) = instagram.render(choice("Sales", "Help"))
    assert body["text"] == "Pick\n\n1. Sales\n2. Help"
    assert [reply["payload"] for reply in body["quick_replies"]] == ["0", "1"]


def test_a_templates_parameters_go_to_their_components():
    parameters = {"2": "b", "1": "a\nz", "header.image": URL, "button.1": "42"}
    (body,) = whatsapp.render(Template(name="t", language="en", parameters=parameters), "en")
    assert body["template"]["components"] == [
        {"type": "header", "parameters": [{"type": "image", "image": {"link": URL}}]},
        {"type": "body", "parameters": [{"type": "text", "text": "a z"}, {"type": "text", "text": "b"}]},
        {"type": "button", "sub_type": "url", "index": "1", "parameters": [{"type": "text", "text": "42"}]},
    ]


def test_texts_are_joined_up_to_a_choice_and_never_across_a_file():
    image = Media(kind="image", url=URL)
    said = merged([Text(text="a"), image, Text(text="b"), Text(text="c"), choice("x"), Text(text="d")])
    assert [getattr(content, "text", None) for content in said] == ["a", None, "b\n\nc\n\nPick", "d"]
