import asyncio

from django.contrib.auth.models import User
from django.urls import path

from flowai.base import redis
from flowai.base.live import StaffConsumer
from flowai.base.outages import OUTAGES, report_outage
from helpdesk import pushes
from helpdesk.access import VIEW, queue_ids_of
from helpdesk.attendants import PRESENCE_SECONDS, presence_key
from sessions_app.access import SEE_ALL


class DeskConsumer(StaffConsumer):
    """Brings a desk its hints, and keeps its attendant present for as long as it is open."""

    permission = VIEW
    _presence: asyncio.Task[None] | None = None

    def groups_of(self, user: User) -> list[str]:
        if user.has_perm(SEE_ALL):
            return [pushes.SUPERVISORS]
        return [pushes.user_group(user.pk), *map(pushes.queue_group, queue_ids_of(user.pk))]

    async def connect(self) -> None:
        await super().connect()
        if self.groups:
            self._presence = asyncio.create_task(self._stay_present())

    async def disconnect(self, code: int) -> None:
        if self._presence:
            self._presence.cancel()

    async def _stay_present(self) -> None:
        # Here and not in the page, because a browser slows the timers of a tab in the background.
        while True:
            try:
                await redis.async_client().set(presence_key(self.scope["user"].pk), 1, ex=PRESENCE_SECONDS)
            except OUTAGES as error:
                report_outage("Keeping attendants online", error)
            await asyncio.sleep(PRESENCE_SECONDS / 4)


routes = [path("ws/desk", DeskConsumer.as_asgi())]
