"""Pushes to the admin's live pages. A push is a hint and can be lost: a page catches up through the API."""

import asyncio
import threading
from functools import cache
from typing import Any

import msgspec
from channels.auth import AuthMiddlewareStack
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.contrib.auth.models import User
from django.db import transaction

from flowai.base.database import in_thread
from flowai.base.outages import OUTAGES, report_outage
from flowai.base.sockets import REFUSED, is_from_own_page


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # `async_to_sync` would open a thread, a loop and a Redis connection for every push.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="push", daemon=True).start()
    return loop


async def _send(group: str, message: dict[str, Any]) -> None:
    try:
        await get_channel_layer().group_send(group, message)
    except OUTAGES as error:
        report_outage("Pushing to pages", error)


def _send_on_commit(group: str, message: dict[str, Any]) -> None:
    transaction.on_commit(lambda: asyncio.run_coroutine_threadsafe(_send(group, message), _loop()))


def push(group: str, frame: dict[str, Any]) -> None:
    """Sends `frame` to the group's pages once the current transaction commits."""
    _send_on_commit(group, {"type": "push.frame", "text": msgspec.json.encode(frame).decode()})


def review_access(user_id: int) -> None:
    """Makes the user's open pages check again what they may see, once the current transaction commits."""
    _send_on_commit(f"access.{user_id}", {"type": "access.changed"})


class StaffConsumer(AsyncWebsocketConsumer):
    """A socket of one of our own pages, for a signed-in user who has `permission`."""

    permission: str
    groups: list[str]

    @classmethod
    def as_asgi(cls, **fields: Any) -> Any:
        application = AuthMiddlewareStack(super().as_asgi(**fields))
        application.permission = cls.permission
        return application

    def groups_of(self, user: User) -> list[str]:
        """What this user may hear. It runs in a thread, so it may query."""
        raise NotImplementedError

    async def connect(self) -> None:
        if not is_from_own_page(self.scope):
            await self.close()
            return
        await self.accept()
        await self.access_changed({})

    async def access_changed(self, event: dict[str, Any]) -> None:
        groups = await in_thread(self._allowed_groups)
        for group in set(self.groups) - set(groups):
            await self.channel_layer.group_discard(group, self.channel_name)
        for group in set(groups) - set(self.groups):
            await self.channel_layer.group_add(group, self.channel_name)
        self.groups = groups
        if groups:
            # From here on nothing is missed, so this is the moment for the page to load what it shows.
            await self.send('{"type":"subscribed"}')
        else:
            await self.close(REFUSED)

    async def push_frame(self, event: dict[str, Any]) -> None:
        await self.send(event["text"])

    def _allowed_groups(self) -> list[str]:
        user = User.objects.filter(pk=self.scope["user"].pk, is_active=True, is_staff=True).first()
        return [f"access.{user.pk}", *self.groups_of(user)] if user and user.has_perm(self.permission) else []
