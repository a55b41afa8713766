"""Keeps templates in step with Meta's, and Instagram's tokens from expiring."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.base import redis
from flowai.base.errors import Refused
from flowai.flows import mirror
from flowai.gateways.gateway import SendFailed
from flowai.gateways.graph import ask_meta
from flowai.gateways.instagram.gateway import Instagram
from flowai.gateways.models import Channel, MessageTemplate
from flowai.gateways.payloads import objects_at, text_at
from flowai.gateways.registry import line_of
from flowai.gateways.whatsapp.gateway import WhatsApp
from flowai.gateways.whatsapp.templates import outline
from sessions_app.channels import setup
from sessions_app.channels.alerts import alert
from sessions_app.history.entries import ChannelAlert

SYNC_EVERY = timedelta(minutes=10)
# A token lasts 60 days and can be renewed once it is a day old. How old it was when it was given is not known.
RENEW_AFTER, RETRY_AFTER, ALERT_EVERY = timedelta(days=2), timedelta(hours=1), timedelta(days=1)

logger = logging.getLogger(__name__)


def sync_templates(channel: Channel) -> int:
    """Returns how many are approved. Raises `Refused`."""
    if not channel.options.get("businessAccountId"):
        raise Refused("noBusinessAccount", _("Templates need a WhatsApp channel that has its business account id."))
    approved = {
        (text_at(found, "name"), text_at(found, "language")): found
        for found in setup.ask(channel, WhatsApp().templates)
        if text_at(found, "status").upper() == "APPROVED"
    }
    with transaction.atomic():
        Channel.objects.select_for_update(no_key=True).get(pk=channel.pk).templates.all().delete()
        MessageTemplate.objects.bulk_create(
            MessageTemplate(
                channel=channel,
                name=name,
                language=language,
                category=text_at(found, "category").upper(),
                outline=outline(objects_at(found, "components")),
            )
            for (name, language), found in approved.items()
        )
    return len(approved)


def sync_all_templates() -> None:
    for channel in Channel.objects.filter(is_active=True, options__has_key="businessAccountId"):
        if _is_due(f"templates:{channel.options['businessAccountId']}", channel, SYNC_EVERY):
            try:
                sync_templates(channel)
            except Refused as refusal:
                logger.warning("The templates of %s were not synced: %s", channel, refusal)


def renew_tokens() -> None:
    aging = Channel.objects.filter(type="instagram", is_active=True, token_renewed_at__lt=timezone.now() - RENEW_AFTER)
    for channel in aging:
        # A Page's token does not expire.
        if not channel.options.get("pageId") and _is_due("renewal", channel, RETRY_AFTER):
            _renew_token(channel)


def _renew_token(channel: Channel) -> None:
    try:
        token = ask_meta(Instagram().renew_token, line_of(channel))
    except SendFailed as failure:
        has_failed_for_a_day = channel.token_renewed_at < timezone.now() - RENEW_AFTER - ALERT_EVERY  # type: ignore[operator]
        if has_failed_for_a_day and _is_due("renewalAlert", channel, ALERT_EVERY):
            alert(channel.pk, ChannelAlert(kind="tokenNotRenewed", code=failure.code, detail=failure.detail))
        return
    with mirror.changing(channel.router_id):
        # Unless someone has given it another token meanwhile.
        if same := Channel.objects.filter(pk=channel.pk, given_token_digest=channel.given_token_digest).first():
            same.credentials["accessToken"], same.token_renewed_at = token, timezone.now()
            same.save()


def _is_due(job: str, channel: Channel, every: timedelta) -> bool:
    """Once in that time among all schedulers, and at once after a change of token."""
    return bool(redis.client().set(f"done:{job}:{channel.pk}:{channel.given_token_digest[:8]}", 1, nx=True, ex=every))
