import json

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin, as_code
from flowai.engine.definition import FlowDefinition
from flowai.flows.botfile.exporting import export
from flowai.flows.models import Flow, FlowVersion, Router


@admin.register(Router)
class RouterAdmin(ReadOnlyAdmin):
    list_display = ["name", "id", "initial_flow_id", "locale", "timezone"]
    fields = ["name", "id", "initial_flow_id", "session_expiry_ms", "locale", "timezone", "constants"]
    search_fields = ["id", "name"]
    actions_list, actions_detail = ["load_file"], ["open_in_builder", "download"]

    @admin.display(description=_("constants"))
    def constants(self, router: Router) -> str:
        return as_code(router.config)

    def has_load_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("flows.change_router")

    @action(description=_("Load a bot file"), icon="upload", permissions=["load"])
    def load_file(self, request: HttpRequest) -> HttpResponse:
        return redirect("load-bot-file")

    @action(description=_("Open in the builder"), icon="account_tree", permissions=["view"])
    def open_in_builder(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return redirect("builder-router", unquote(object_id))

    @action(description=_("Download the bot file"), icon="download", permissions=["view"])
    def download(self, request: HttpRequest, object_id: str) -> HttpResponse:
        router = get_object_or_404(Router, id=unquote(object_id))
        headers = {"Content-Disposition": content_disposition_header(True, f"{router.id}.json")}
        text = json.dumps(export(router), indent=2, ensure_ascii=False)
        return HttpResponse(text, content_type="application/json", headers=headers)


@admin.register(Flow)
class FlowAdmin(ReadOnlyAdmin):
    list_display = fields = ["name", "id", "router", "published", "editor"]
    list_select_related = ["router", "published"]
    list_filter = ["router"]
    search_fields = ["id", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Flow]:
        return super().get_queryset(request).defer("draft", "published__definition")

    @admin.display(description=_("Builder"))
    def editor(self, flow: Flow) -> str:
        url = reverse("builder-router", args=[flow.router_id], query={"flow": flow.id})
        return format_html('<a class="flowai-link" href="{}">{}</a>', url, _("Open in the builder"))


@admin.register(FlowVersion)
class FlowVersionAdmin(ReadOnlyAdmin):
    list_display = ["name", "number", "flow_id", "published_at", "published_by"]
    list_select_related = ["published_by"]
    list_filter = ["flow__router"]
    fields = ["flow", "number", "published_at", "published_by", "source"]
    search_fields = ["flow__id", "name"]
    ordering = ["-published_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[FlowVersion]:
        return super().get_queryset(request).defer("definition")

    @admin.display(description=_("definition"))
    def source(self, version: FlowVersion) -> str:
        return as_code(FlowDefinition.model_validate(version.definition).as_written())


navigation.add_link("bots", 5, _("Builder"), "account_tree", "builder", "flows.view_flow")
navigation.add_list("bots", 10, Router, "smart_toy")
navigation.add_list("bots", 20, Flow, "schema")
navigation.add_list("bots", 25, FlowVersion, "history")
