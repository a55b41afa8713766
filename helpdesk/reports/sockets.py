from django.contrib.auth.models import User
from django.urls import path

from flowai.base.live import StaffConsumer
from helpdesk import pushes
from helpdesk.access import SUPERVISE


class BoardConsumer(StaffConsumer):
    """Unlike the desk's socket, it keeps nobody online: a supervisor who only watches must get no tickets."""

    permission = SUPERVISE

    def groups_of(self, user: User) -> list[str]:
        return [pushes.SUPERVISORS]


routes = [path("ws/board", BoardConsumer.as_asgi())]
