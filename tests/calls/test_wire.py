import codecs
from encodings.aliases import aliases
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flowai.calls.wire import decode_text, parse_url


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (" HTTPS://API.Example.com \n", "https://api.example.com/"),
        (
            "https://ação.example/são paulo?q=pão de mel",
            "https://xn--ao-siap.example/s%C3%A3o%20paulo?q=p%C3%A3o%20de%20mel",
        ),
        ("https://a%C3%A7%C3%A3o%2Eexample/", "https://xn--ao-siap.example/"),
        ("http://my_api:8080/100%?off=5%&f[a]=1#top", "http://my_api:8080/100%25?off=5%25&f[a]=1"),
        ("http://[2606:4700:0::1111]:81/a//b", "http://[2606:4700::1111]:81/a//b"),
    ],
)
def test_urls_as_people_type_them(typed, sent):
    assert str(parse_url(typed)) == sent


@pytest.mark.parametrize(
    "url",
    [
        *["", "a.example/x", "file:///x", "ftp://a.example", "http://", "http://a b/", "http://a..b/", "http://[::1"],
        *["http://a:99999/", "http://a:x/", "http://a%2Fb.example/", "http://a%40b.example/", "http://1.2.3.4.5/"],
        f"http://{'a' * 64}.example/",
    ],
)
def test_what_is_not_an_http_url(url):
    with pytest.raises(ValueError):
        parse_url(url)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_a_substituted_value_is_kept_as_it_came(value):
    escaped = quote(value, safe="").replace(".", "%2E")
    assert parse_url(f"https://a.example/x/{escaped}?q={escaped}").raw_path_qs == f"/x/{escaped}?q={escaped}"


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        ("ação €".encode(), None),
        ("ação €".encode("utf-8-sig"), "ISO-8859-1"),
        ("ação €".encode("cp1252"), "ISO-8859-1"),
        ("ação €".encode("iso-8859-15"), "latin9"),
        (codecs.BOM_UTF16_BE + "ação €".encode("utf-16-be"), None),
        *[("ação €".encode(), name) for name in ["us-ascii", "nonsense", "hex", "punycode", "undefined", "a\0"]],
    ],
)
def test_text_is_decoded(body, charset):
    assert decode_text(body, charset) == "ação €"


@settings(derandomize=True, deadline=None)
@given(st.binary() | st.just(b"+2AA-"), st.sampled_from(sorted(set(aliases.values()))) | st.just("utf-7") | st.text())
def test_any_bytes_become_text_that_can_be_stored(body, charset):
    assert not any("\ud800" <= character <= "\udfff" for character in decode_text(body, charset))
