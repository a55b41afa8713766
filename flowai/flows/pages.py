from typing import Any

from django.contrib import messages
from django.contrib.admin.utils import quote
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from flowai.base.admin import AdminPage
from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.base.text import storable
from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import InvalidBotFile, as_lines, describe
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import validate
from flowai.flows.models import Router


class LoadBotFilePage(AdminPage):
    permission, title, template_name = "flows.change_router", _("Load a bot file"), "flows/load.html"

    def post(self, request: HttpRequest) -> HttpResponse:
        if not (file := request.FILES.get("file")):
            return redirect(request.path)
        try:
            document = reading.read(file.read(reading.MAX_BYTES + 1), reading.is_json_name(file.name or ""))
            loaded = load(validate(document), request.user, "overrideTests" in request.POST)
        except Refused as refused:
            messages.error(request, escape(refused))
            return redirect(request.path)
        except InvalidBotFile as invalid:
            context = self.get_context_data(filename=file.name, problems=describe(invalid.problems))
            return self.render_to_response(context, status=400)
        notes = " ".join(localized(note) for note in loaded.notes)
        messages.success(request, escape(_('Loaded the router "%(id)s".') % {"id": loaded.router.id} + f" {notes}"))
        for warning in as_lines(loaded.warnings)[:10]:
            messages.warning(request, escape(warning))
        return redirect("admin:flows_router_change", quote(loaded.router.id))


class BotsPage(AdminPage):
    permission, title, template_name = "flows.view_flow", _("Builder"), "flows/bots.html"


class EditorPage(AdminPage):
    permission, title, template_name = "flows.view_flow", _("Builder"), "flows/editor.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        get_object_or_404(Router, id=storable(kwargs["router_id"]))
        return super().get_context_data(**kwargs)


urlpatterns = [
    path("flows/router/load", LoadBotFilePage.as_view(), name="load-bot-file"),
    path("builder", BotsPage.as_view(), name="builder"),
    path("builder/<str:router_id>", EditorPage.as_view(), name="builder-router"),
]
