from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.urls import re_path

from flowai.base.apps import modules_named

_routes = [route for module in modules_named("sockets") for route in module.routes]
sockets = URLRouter([*_routes, re_path("", WebsocketDenier.as_asgi())])
