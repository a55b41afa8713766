from datetime import datetime
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from pydantic import Field
from rest_framework import status

from agents import knowledge
from agents.api.setup import permissions_on
from agents.documents import MAX_ARTICLE_CHARS
from agents.models import Article
from flowai.engine.spec import Name, Spec
from flowai.flows.api.base import BuilderView, find_router, list_of, operation
from flowai.flows.shapes import Shape


class ArticleSpec(Spec):
    title: Name
    text: Annotated[str, Field(min_length=1, max_length=MAX_ARTICLE_CHARS)]


class ListedArticle(Shape):
    id: int
    title: str
    updated_at: datetime


class WholeArticle(ListedArticle):
    text: str


def _saved(article: Article, body: ArticleSpec) -> ListedArticle:
    article.title, article.text = body.title, body.text
    knowledge.save_article(article)
    return ListedArticle.model_validate(article, from_attributes=True)


class ArticlesView(BuilderView):
    permission = permissions_on("article")

    @operation("articles_list", list_of(ListedArticle))
    def get(self, router_id: str) -> Any:
        articles = Article.objects.filter(router=find_router(router_id)).defer("text")
        return self.page(articles, lambda article: ListedArticle.model_validate(article, from_attributes=True))

    @operation("articles_add", ListedArticle, takes=ArticleSpec, code=status.HTTP_201_CREATED)
    def post(self, router_id: str, body: ArticleSpec) -> ListedArticle:
        """`text` is Markdown or plain text. Agents find it at once."""
        return _saved(Article(router=find_router(router_id)), body)


class ArticleView(BuilderView):
    permission = permissions_on("article")

    @operation("articles_read", WholeArticle)
    def get(self, router_id: str, id: int) -> WholeArticle:
        return WholeArticle.model_validate(get_object_or_404(Article, router=router_id, id=id), from_attributes=True)

    @operation("articles_save", ListedArticle, takes=ArticleSpec)
    def put(self, router_id: str, id: int, body: ArticleSpec) -> ListedArticle:
        return _saved(get_object_or_404(Article, router=router_id, id=id), body)

    @operation("articles_delete")
    def delete(self, router_id: str, id: int) -> None:
        get_object_or_404(Article, router=router_id, id=id).delete()
