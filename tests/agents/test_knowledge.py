import json
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from agents import knowledge
from agents.documents import text_in
from agents.models import Article
from flowai.flows.models import Router
from tests.agents.provider import ask, calls, outputs_in, says, with_agents

POLICY = "# Trocas\n\nAceitamos devoluções em 30 dias.\n\n# Frete\n\nA entrega é grátis acima de R$ 200."


def pdf(text, password=None):
    writer, stream, file = PdfWriter(), StreamObject(), BytesIO()
    page = writer.add_blank_page(300, 300)
    font = DictionaryObject(
        {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Helvetica")}
    )
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    stream.set_data(f"BT /F 12 Tf 20 20 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


def add(router_id, locale, text):
    router, _ = Router.objects.update_or_create(id=router_id, defaults={"locale": locale})
    knowledge.save_article(Article(router=router, title="Políticas", text=text))
    return router


def test_an_agent_finds_its_own_routers_articles(site, provider):
    answers = calls("searchKnowledge", query="prazo de devolução"), says("30 dias")
    bia = with_agents(site, provider.agent("helper", *answers, knowledge=True), router={"locale": "pt-BR"})
    site.post("/api/routers/shop/articles", {"title": "Políticas", "text": POLICY})
    add("other", "pt-BR", "Nenhuma devolução.")
    assert ask(bia, "posso devolver?") == ["30 dias"]
    (found,) = outputs_in(provider.seen["helper"][1])
    assert json.loads(found) == [{"article": "Políticas", "text": "# Trocas\n\nAceitamos devoluções em 30 dias."}]


@pytest.mark.parametrize(
    ("question", "headings"),
    [("ENTREGAS gratis", ["# Fret"]), ("devolucoes", ["# Troc"]), ("dias de frete grátis", ["# Fret", "# Troc"])]
    + [(nothing, []) for nothing in ("", "de a o", "'\\ -or & \0 !:*")],
)
def test_search_stems_ignores_accents_and_ranks(db, question, headings):
    assert [found["text"][:6] for found in knowledge.search(add("shop", "pt-BR", POLICY), question)] == headings


def test_articles_follow_their_routers_language(db):
    router = add("shop", "ja", "We accept returned parcels.")
    assert knowledge.search(router, "returning") == []
    router.locale = "en-GB"
    router.save()
    assert len(knowledge.search(router, "returning")) == 1


@given(st.lists(st.sampled_from(["word ", "word " * 200, "\n", "\n\n", "\n# Title\n"]), max_size=12))
def test_passages_are_short_and_lose_no_word(pieces):
    text = "".join(pieces)
    passages = list(knowledge.passages_of(text))
    assert sum(passage.count("word") for passage in passages) == text.count("word")
    assert all(len(passage) <= knowledge.PASSAGE_CHARS + 20 for passage in passages)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_however_it_was_saved(encoding):
    assert text_in(SimpleUploadedFile("A.TXT", "Devolução\r\n".encode(encoding))) == "Devolução"


def test_a_pdf_is_read():
    assert text_in(SimpleUploadedFile("a.pdf", pdf("Free shipping"))) == "Free shipping"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", b"PK", "Only Markdown"),
        ("a.pdf", b"not one", "damaged"),
        ("a.pdf", pdf(""), "OCR"),
        ("a.pdf", pdf("x", password="p"), "password"),
        ("a.md", b"x" * 1_000_001, "at most"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(ValidationError, match=cause):
        text_in(SimpleUploadedFile(name, data))
