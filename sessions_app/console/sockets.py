from django.contrib.auth.models import User
from django.urls import path

from flowai.base.live import StaffConsumer
from sessions_app.console.incidents import PAGES


class ConsoleConsumer(StaffConsumer):
    permission = "sessions_app.view_session"

    def groups_of(self, user: User) -> list[str]:
        return [PAGES]


routes = [path("ws/console", ConsoleConsumer.as_asgi())]
