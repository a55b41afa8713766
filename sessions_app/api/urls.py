from django.urls import path

from sessions_app.api import channels, history, sessions, templates
from sessions_app.media.serving import FileView

urlpatterns = [
    path("sessions/frozen", sessions.FrozenSessionsView.as_view()),
    path("sessions/<str:session_id>", sessions.SessionView.as_view()),
    path("sessions/<str:session_id>/unfreeze", sessions.UnfreezeView.as_view()),
    path("sessions/<str:session_id>/variables", sessions.VariablesView.as_view()),
    path("sessions/<str:session_id>/redirect", sessions.RedirectView.as_view()),
    path("routers/<str:router_id>/sessions/active", sessions.ActiveSessionsView.as_view()),
    path("runtime-errors", history.RuntimeErrorsView.as_view()),
    path("chats/<uuid:chat_id>/messages", history.MessagesView.as_view()),
    path("files/<uuid:file_id>", FileView.as_view()),
    path("channels/<int:channel_id>/templates", templates.TemplatesView.as_view()),
    path("channels", channels.ChannelsView.as_view()),
    path("channels/<int:channel_id>", channels.ChannelView.as_view()),
    path("channels/<int:channel_id>/test", channels.ChannelTestView.as_view()),
    path("channels/<int:channel_id>/health", channels.ChannelHealthView.as_view()),
    path("channels/<int:channel_id>/templates/sync", templates.TemplateSyncView.as_view()),
    path("channels/<int:channel_id>/conversations", templates.ConversationsView.as_view()),
]
