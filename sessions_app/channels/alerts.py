"""Tells a router's people what has gone wrong on one of its channels."""

from flowai.engine.wording import Phrase
from flowai.gateways.failures import explain
from flowai.gateways.models import Channel
from sessions_app.alerts import send_alert
from sessions_app.history.entries import ChannelAlert


def alert(channel_id: int, news: ChannelAlert) -> None:
    channel = Channel.objects.select_related("router").get(id=channel_id)
    cause = explain(news.code, news.detail)
    subject, text = {
        "channelPaused": (
            Phrase("%(channel)s is paused", channel=channel),
            Phrase("%(cause)s Messages are kept, and go out as soon as this is mended.", cause=cause),
        ),
        "channelError": (Phrase("%(channel)s needs attention", channel=channel), cause),
        "tokenNotRenewed": (
            Phrase("%(channel)s needs attention", channel=channel),
            Phrase("Its access token could not be renewed, and will expire. %(cause)s", cause=cause),
        ),
        "loopStopped": (
            Phrase("The bot stopped answering a contact on %(channel)s", channel=channel),
            Phrase(
                "%(session)s writes like another bot. Its messages are kept, and get no answer for ten minutes.",
                session=news.detail,
            ),
        ),
    }[news.kind]
    data = {"channelId": channel_id, "code": news.code, "detail": news.detail}
    locale = channel.router.locale
    send_alert(channel.router_id, news.kind, subject.render(locale), text.render(locale), data)
