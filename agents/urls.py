from django.urls import include, path

from agents import pages
from agents.api import articles, setup, stays
from agents.report import UsageReport
from helpdesk.reports.views import report_urls

_of_one_router = [
    path("agents", setup.AgentsView.as_view()),
    path("agents/<str:id>", setup.AgentView.as_view()),
    path("agents/<str:id>/playground", setup.PlaygroundView.as_view()),
    path("providers", setup.ProvidersView.as_view()),
    path("providers/<str:id>", setup.ProviderView.as_view()),
    path("articles", articles.ArticlesView.as_view()),
    path("articles/<int:id>", articles.ArticleView.as_view()),
]

urlpatterns = [
    path("api/routers/<str:router_id>/", include(_of_one_router)),
    path("api/stays", stays.StaysView.as_view()),
    path("api/stays/<uuid:ticket_id>", stays.StayView.as_view()),
    path("api/tickets/<uuid:ticket_id>/handoff", stays.HandoffView.as_view()),
    path("admin/ai-conversations/", pages.StaysPage.as_view(), name="ai-conversations"),
    path("admin/agents/agent/<int:pk>/playground", pages.PlaygroundPage.as_view(), name="ai-playground"),
    *report_urls(UsageReport()),
]
