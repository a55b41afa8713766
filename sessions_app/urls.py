from django.urls import include, path

from sessions_app.media.serving import signed_file
from sessions_app.views.health import healthz
from sessions_app.webchat.page import chat_page, widget_script
from sessions_app.webchat.uploads import upload

urlpatterns = [
    path("healthz", healthz),
    path("chat/<str:channel_id>", chat_page, name="webchat"),
    path("chat/<str:channel_id>/widget.js", widget_script),
    path("chat/<str:channel_id>/files", upload),
    path("files/<str:token>", signed_file),
    path("api/", include("sessions_app.api.urls")),
]
