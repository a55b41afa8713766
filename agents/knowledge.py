"""A router's articles, in PostgreSQL's full-text search."""

import re
from collections.abc import Iterator
from textwrap import wrap

import babel
from django.contrib.postgres.search import SearchQuery, SearchRank, SearchVector
from django.db import connection, transaction
from django.db.models import F, Value

from agents.models import Article, Passage
from flowai.base.text import storable
from flowai.engine.bot import RouterSpec
from flowai.engine.values.text import compose, fold
from flowai.flows.models import Router

PASSAGE_CHARS = 1_500
FOUND_AT_MOST = 5
_MAX_QUERY_WORDS = 32
_HEADING = re.compile(r"#{1,6} +(.{1,200})")


def _language_of(locale: str) -> str:
    """PostgreSQL names its configurations after their languages, in English."""
    name = (babel.Locale(locale.partition("-")[0]).get_language_name("en") or "").lower().partition(" ")[0]
    with connection.cursor() as sql:
        sql.execute("SELECT 1 FROM pg_ts_config WHERE cfgname = %s", [name])
        return name if sql.fetchone() else "simple"


def passages_of(text: str) -> Iterator[str]:
    """Whole paragraphs where they fit. Each piece of a Markdown section starts with that section's heading."""
    heading, passage = "", ""
    for paragraph in re.split(r"\n[ \t]*\n|\n(?=#{1,6} )", text):
        if title := _HEADING.match(paragraph.strip()):
            if passage and passage.strip() != heading:
                yield passage
            heading, passage = title[0], ""
        for piece in wrap(paragraph, PASSAGE_CHARS, replace_whitespace=False, break_on_hyphens=False):
            if len(passage) + len(piece) > PASSAGE_CHARS and passage.strip() != heading:
                yield passage
                passage = heading
            passage = f"{passage}\n\n{piece}".strip()
    if passage:
        yield passage


def _with_and_without_accents(text: str) -> str:
    # The stemmers need the accents, and people leave them out.
    return f"{compose(text)} {fold(text)}"


@transaction.atomic
def save_article(article: Article) -> None:
    article.title, article.text = storable(article.title), storable(article.text).replace("\r\n", "\n")
    article.language = _language_of(article.router.locale)
    article.save()

    def words(text: str, weight: str) -> SearchVector:
        return SearchVector(Value(_with_and_without_accents(text)), config=article.language, weight=weight)

    article.passages.all().delete()
    passages = (
        Passage(article=article, text=text, words=words(article.title, "B") + words(text, "C"))
        for text in passages_of(article.text)
    )
    Passage.objects.bulk_create(passages, batch_size=200)


def search(router: Router | RouterSpec, question: str) -> list[dict[str, str]]:
    """The passages that have most of the question's words. It need not have them all."""
    language = _language_of(router.locale)
    for article in Article.objects.filter(router_id=router.id).exclude(language=language):
        save_article(article)  # the router's locale has changed
    words = re.findall(r"\w+", question)[:_MAX_QUERY_WORDS]
    either = " or ".join(dict.fromkeys(_with_and_without_accents(" ".join(words)).split()))
    query = SearchQuery(either, config=language, search_type="websearch")
    found = Passage.objects.filter(article__router_id=router.id, words=query)
    best = found.annotate(rank=SearchRank(F("words"), query)).order_by("-rank", "id")[:FOUND_AT_MOST]
    return [{"article": title, "text": text} for title, text in best.values_list("article__title", "text")]
