from django.urls import path

from sessions_app.webchat.consumer import VisitorConsumer

routes = [path("ws/chat/<str:channel_id>", VisitorConsumer.as_asgi())]
