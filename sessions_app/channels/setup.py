"""Adding, changing and testing a channel without a bot file."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from django.conf import settings as django_settings
from django.http import HttpRequest
from django.urls import reverse
from pydantic import ValidationError

from flowai.base.errors import Refused
from flowai.base.language import localized
from flowai.engine.problems import Problem, problems_in
from flowai.engine.wording import Phrase
from flowai.flows import mirror
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.gateways.botfile import save_channel
from flowai.gateways.failures import explain
from flowai.gateways.gateway import Line, SendFailed
from flowai.gateways.graph import GraphClient, ask_meta
from flowai.gateways.models import Channel
from flowai.gateways.registry import GATEWAYS, as_written, line_of

Result = TypeVar("Result")


def save(channel: Channel, settings: dict[str, Any], is_active: bool) -> Channel:
    """`settings` are as in the bot file. They are merged into the stored ones, and a null restores a default.

    A new `channel` has only its router and its type. Raises `InvalidBotFile`.
    """
    shape = GATEWAYS[channel.type].spec
    with mirror.changing(channel.router_id):
        stored = as_written(Channel.objects.get(pk=channel.pk)) if channel.pk else {}
        written = {name: value for name, value in (stored | settings).items() if value is not None}
        try:
            spec = shape.model_validate(written | {"type": channel.type})
        except ValidationError as error:
            raise InvalidBotFile(*problems_in(error)) from None
        account, path = spec.as_written()[shape.account_field], (shape.account_field,)
        if channel.pk and account != channel.account:
            raise InvalidBotFile(Problem(path, Phrase("This cannot change. Add another channel instead.")))
        if not channel.pk and channel.router.channels.filter(type=channel.type, account=account).exists():
            cause = Phrase('The router "%(router)s" already has this channel.', router=channel.router_id)
            raise InvalidBotFile(Problem(path, cause))
        saved, problems = save_channel(channel.router, spec, is_active)
        if problems:
            raise InvalidBotFile(*problems)
    return saved


def ask(channel: Channel, question: Callable[[GraphClient, Line], Awaitable[Result]]) -> Result:
    """Raises `Refused` with what Meta answered."""
    try:
        return ask_meta(question, line_of(channel))
    except SendFailed as failure:
        code = "connection" if failure.code == "noAnswer" else failure.code
        raise Refused("metaRefused", localized(explain(code, failure.detail))) from None


def check_credentials(channel: Channel) -> str:
    """Returns the name of the account that they open."""
    return ask(channel, GATEWAYS[channel.type].test)


def url_of(channel: Channel, request: HttpRequest) -> str:
    """Where Meta is to send webhooks, or the web chat's own page."""
    is_page = channel.type == Channel.Type.WEBCHAT
    path = reverse("webchat", args=[channel.account]) if is_page else f"/webhooks/{channel.type}"
    public_url = django_settings.FLOWAI_PUBLIC_URL
    return public_url + path if public_url else request.build_absolute_uri(path)
