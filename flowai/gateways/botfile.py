from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Any

from django.utils import timezone

from flowai.engine.problems import Problem, duplicates, objects_in
from flowai.engine.spec import one_of
from flowai.engine.wording import Phrase
from flowai.flows.botfile.section import Load, Section, fill_field, no_stored_value
from flowai.flows.models import Router
from flowai.gateways.gateway import ChannelSpec
from flowai.gateways.models import Channel
from flowai.gateways.registry import GATEWAYS, as_written, snapshot_of


class Channels(Section):
    key = "channels"
    shape = list[one_of(*(gateway.spec for gateway in GATEWAYS.values()))]  # type: ignore[misc,valid-type]

    def fill(self, written: Any, environment: Mapping[str, str]) -> Iterator[Problem]:
        for index, channel in objects_in(written):
            if gateway := GATEWAYS.get(str(channel.get("type"))):
                for name in gateway.spec.credential_fields:
                    yield from (problem.under(index) for problem in fill_field(channel, name, environment))

    def check(self, written: Any, document: dict[str, Any]) -> Iterator[Problem]:
        for gateway in GATEWAYS.values():
            yield from duplicates(written, gateway.spec.account_field)

    def save(self, load: Load, value: Any) -> Iterator[Problem]:
        if value is None:
            return
        kept = []
        for index, spec in enumerate(value):
            channel, problems = save_channel(load.router, spec)
            kept.append(channel.pk)
            yield from (problem.under(index) for problem in problems)
        left_out = load.router.channels.filter(is_active=True).exclude(pk__in=filter(None, kept))
        load.notes += (Phrase("Switched off %(name)s, which the file no longer has.", name=str(c)) for c in left_out)
        left_out.update(is_active=False)

    def export(self, router: Router) -> Any:
        return [as_written(channel) for channel in router.channels.filter(is_active=True).order_by("id")]

    def snapshot(self, router: Router) -> Any:
        return [snapshot_of(channel) for channel in router.channels.all()]


def save_channel(router: Router, spec: ChannelSpec, is_active: bool = True) -> tuple[Channel, list[Problem]]:
    options = spec.as_written()
    identity = {"type": options.pop("type"), "account": options.pop(spec.account_field)}
    channel = router.channels.filter(**identity).first() or Channel(router=router, **identity)
    _take_credentials(channel, {name: value for name in spec.credential_fields if (value := options.pop(name, None))})
    channel.options, channel.is_active = options, is_active
    needed = spec.credential_fields if spec.needs_credentials else ()
    problems = [Problem((name,), no_stored_value()) for name in needed if name not in channel.credentials]
    if is_active and (rival := Channel.objects.filter(is_active=True, **identity).exclude(router=router).first()):
        cause = Phrase('The router "%(router)s" already has this channel.', router=rival.router_id)
        problems.append(Problem((spec.account_field,), cause))
    else:
        channel.save()
    return channel, problems


def _take_credentials(channel: Channel, given: dict[str, str]) -> None:
    if token := given.get("accessToken"):
        digest = sha256(token.encode()).hexdigest()
        if digest == channel.given_token_digest:
            del given["accessToken"]
        else:
            channel.given_token_digest, channel.token_renewed_at = digest, timezone.now()
    channel.credentials |= given
