from django.urls import path

from flowai.flows.api import bots, flows, parts, routers, simulator, versions

ROUTER, FLOW = "routers/<str:router_id>", "flows/<str:flow_id>"

urlpatterns = [
    path("bots", bots.BotsView.as_view()),
    path("schemas/bot", bots.FileSchemaView.as_view()),
    path("schemas/flow", bots.FlowSchemaView.as_view()),
    path("routers", routers.RoutersView.as_view()),
    path(ROUTER, routers.RouterView.as_view()),
    path(f"{ROUTER}/export", bots.ExportView.as_view()),
    path(f"{ROUTER}/references", routers.ReferencesView.as_view()),
    path(f"{ROUTER}/flows", flows.FlowsView.as_view()),
    path(f"{ROUTER}/review", versions.ReviewView.as_view()),
    path(f"{ROUTER}/publish", versions.PublishView.as_view()),
    path(f"{ROUTER}/simulate", simulator.SimulatorView.as_view()),
    path(f"{ROUTER}/preview", simulator.PreviewView.as_view()),
    path(f"{ROUTER}/test-runs", simulator.TestRunView.as_view()),
    path(f"{ROUTER}/secrets", parts.SecretsView.as_view()),
    path(f"{ROUTER}/secrets/<str:id>", parts.SecretView.as_view()),
    *(pattern for key in ("endpoints", "tools", "tests") for pattern in parts.urls_of(key)),
    path(FLOW, flows.FlowView.as_view()),
    path(f"{FLOW}/draft", flows.DraftView.as_view()),
    path(f"{FLOW}/checks", flows.ChecksView.as_view()),
    path(f"{FLOW}/diff", versions.DiffView.as_view()),
    path(f"{FLOW}/versions", versions.VersionsView.as_view()),
    path(f"{FLOW}/versions/<int:number>", versions.VersionView.as_view()),
    path(f"{FLOW}/versions/<int:number>/rollback", versions.RollbackView.as_view()),
]
