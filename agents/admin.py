from typing import Any

from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin
from unfold.decorators import action

from agents import editing, knowledge
from agents.botfile import users_of
from agents.forms import AgentForm, ArticleForm, ProviderForm
from agents.models import Agent, Article, Provider
from agents.pages import missing_for
from agents.specs import SERVER_PROVIDER, Limits, SentimentSpec
from flowai.base import navigation
from flowai.flows.mirror import changing
from flowai.flows.models import Router
from helpdesk.access import SUPERVISE
from helpdesk.admin.queues import RouterPartAdmin


class _WithNotices(ModelAdmin):
    list_before_template = change_form_before_template = "agents/notices.html"
    ordering = ["router", "id"]
    list_select_related = ["router"]

    def notices(self, obj: Any = None) -> list[Any]:
        """What stands in the way of these working."""
        return []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        first = Router.objects.values_list("id", flat=True).first()
        return {"router": first} | super().get_changeform_initial_data(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"missing": self.notices()})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_change_form(request, context | {"missing": self.notices(options["obj"])}, **options)


class _PartAdmin(_WithNotices, RouterPartAdmin):
    def notices(self, obj: Any = None) -> list[Any]:
        if settings.OPENAI_API_KEY or settings.OPENAI_BASE_URL or Provider.objects.exists():
            return []
        return [_("No AI provider is set up. Set OPENAI_API_KEY on the server, or add one under AI providers.")]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, _protected = super().get_deleted_objects(objs, request)
        going = {(part.router_id, part.key) for part in objs if isinstance(part, Agent)}
        users = [id for part in objs for id in users_of(part) if (part.router_id, id) not in going]
        return deleted, counts, permissions, users

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        # The confirmation page has checked what uses it, and lets agents that name each other go together.
        with changing(obj.router_id):
            obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for part in queryset:
            self.delete_model(request, part)


@admin.register(Agent)
class AgentAdmin(_PartAdmin):
    form = AgentForm
    list_display = ["title", "key", "router", "model_name", "state", "playground_link"]
    search_fields = ["key", "spec__name"]
    actions_detail = ["open_playground"]
    fieldsets = [
        (None, {"fields": ["router", "key", "name", "description", "provider", "model", "system_prompt"]}),
        (_("What it can do"), {"fields": ["tools", "knowledge", "transfer_to", "variables"]}),
        (_("Guardrails"), {"fields": ["guardrails"]}),
        (_("Sentiment"), {"fields": [f"sentiment_{name}" for name in SentimentSpec.model_fields]}),
        (
            _("Limits and tuning"),
            {"fields": [*Limits.model_fields, "temperature", "reasoning_effort", "chain_responses"]},
        ),
    ]

    def notices(self, obj: Any = None) -> list[Any]:
        return missing_for(obj) if obj else super().notices()

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ["router", "key", "spec"]})]
        return self.fieldsets

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        editing.save_agent(obj.router, form.accepted)
        obj.pk, obj.spec = Agent.objects.values_list("pk", "spec").get(router=obj.router, key=obj.key)

    @admin.display(description=_("name"))
    def title(self, agent: Agent) -> str:
        return str(agent)

    @admin.display(description=_("model"))
    def model_name(self, agent: Agent) -> str:
        model = agent.spec.get("model") or settings.FLOWAI_AGENT_MODEL
        return model and f"{agent.spec.get('provider', SERVER_PROVIDER)} · {model}"

    @admin.display(description=_("status"))
    def state(self, agent: Agent) -> str:
        if missing := missing_for(agent):
            return format_html('<span class="flowai-badge warning">{}</span> {}', _("Not ready"), " ".join(missing))
        return format_html('<span class="flowai-badge good">{}</span>', _("Ready"))

    @admin.display(description=_("Playground"))
    def playground_link(self, agent: Agent) -> str:
        url = reverse("ai-playground", args=[agent.pk])
        return format_html('<a class="flowai-link" href="{}">{}</a>', url, _("Talk to it"))

    @action(description=_("Playground"), icon="forum", permissions=["change"], url_path="try")
    def open_playground(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return redirect("ai-playground", get_object_or_404(Agent, pk=object_id if object_id.isdecimal() else 0).pk)


@admin.register(Provider)
class ProviderAdmin(_PartAdmin):
    form = ProviderForm
    list_display = ["key", "router", "base_url", "has_key", "transcription_model"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        key = ["new_key", *(["has_no_key"] if obj and obj.api_key else [])]
        may_write = not obj or self.has_change_permission(request, obj)
        return ["router", "key", "base_url", *(key if may_write else []), "transcription_model"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        editing.save_provider(obj.router, form.accepted)
        obj.pk = Provider.objects.values_list("pk", flat=True).get(router=obj.router, key=obj.key)

    @admin.display(description=_("has a key"), boolean=True)
    def has_key(self, provider: Provider) -> bool:
        return bool(provider.api_key)


@admin.register(Article)
class ArticleAdmin(_WithNotices):
    form = ArticleForm
    list_display = ["title", "router", "size", "updated_at"]
    list_filter = ["router"]
    search_fields = ["title"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        may_write = not obj or self.has_change_permission(request, obj)
        return ["router", *(["file"] if may_write else []), "title", "text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Article]:
        return super().get_queryset(request).defer("text").annotate(chars=Length("text"))

    def notices(self, obj: Any = None) -> list[Any]:
        if Agent.objects.filter(spec__knowledge=True, **({"router": obj.router} if obj else {})).exists():
            return []
        return [_("No agent searches the articles yet. Switch that on in an agent's page.")]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        knowledge.save_article(obj)

    @admin.display(description=_("characters"), ordering="chars")
    def size(self, article: Any) -> int:
        return article.chars


navigation.add_link("work", 35, _("AI conversations"), "neurology", "ai-conversations", SUPERVISE)
navigation.add_list("bots", 40, Agent, "psychology")
navigation.add_list("bots", 42, Article, "menu_book")
navigation.add_list("bots", 44, Provider, "cloud")
