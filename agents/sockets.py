from django.contrib.auth.models import User
from django.urls import path

from agents.usage import LIVE_GROUP
from flowai.base.live import StaffConsumer
from helpdesk.access import SUPERVISE


class StaysConsumer(StaffConsumer):
    permission = SUPERVISE

    def groups_of(self, user: User) -> list[str]:
        return [LIVE_GROUP]


routes = [path("ws/stays", StaysConsumer.as_asgi())]
