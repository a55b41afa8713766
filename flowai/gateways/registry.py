"""The kinds of channel. To add one, write its gateway and list it here."""

from collections.abc import Iterable
from typing import Any

from flowai.gateways.gateway import Gateway, Line
from flowai.gateways.instagram.gateway import Instagram
from flowai.gateways.models import Channel
from flowai.gateways.webchat.gateway import WebChat
from flowai.gateways.whatsapp.gateway import WhatsApp

GATEWAYS: dict[str, Gateway] = {gateway.type: gateway for gateway in (WhatsApp(), Instagram(), WebChat())}


class Lines:
    """Every router's channels, as a view of the catalog."""

    def __init__(self, snapshots: dict[str, dict[str, Any]]) -> None:
        self.by_id = {
            channel["id"]: line_from(router_id, channel)
            for router_id, snapshot in snapshots.items()
            for channel in snapshot["channels"]
        }
        self._active = {(line.gateway.type, line.account): line for line in self.by_id.values() if line.is_active}

    def find(self, type: str, account: str) -> Line | None:
        return self._active.get((type, account))

    def of_type(self, type: str) -> Iterable[Line]:
        return (line for line in self._active.values() if line.gateway.type == type)


def line_from(router_id: str, snapshot: dict[str, Any]) -> Line:
    gateway = GATEWAYS[snapshot["spec"]["type"]]
    spec = gateway.spec.model_validate(snapshot["spec"])
    return Line(snapshot["id"], router_id, snapshot["account"], gateway, spec, snapshot["isActive"])


def line_of(channel: Channel) -> Line:
    return line_from(channel.router_id, snapshot_of(channel))


def snapshot_of(channel: Channel) -> dict[str, Any]:
    spec = as_written(channel) | channel.credentials
    return {"id": channel.pk, "account": channel.account, "isActive": channel.is_active, "spec": spec}


def as_written(channel: Channel) -> dict[str, Any]:
    """As in the bot file, without credentials."""
    return {"type": channel.type, GATEWAYS[channel.type].spec.account_field: channel.account, **channel.options}
