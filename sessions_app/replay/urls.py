from django.urls import path

from flowai.flows.api.urls import FLOW, ROUTER
from sessions_app.replay import api

urlpatterns = [
    path(f"api/{ROUTER}/replay", api.ReplayView.as_view()),
    path(f"api/{ROUTER}/live-sessions", api.LiveSessionsView.as_view()),
    path(f"api/{ROUTER}/conversations", api.ConversationsView.as_view()),
    path(f"api/{ROUTER}/conversations/<int:id>/test", api.ConversationTestView.as_view()),
    path(f"api/{FLOW}/traffic", api.TrafficView.as_view()),
]
