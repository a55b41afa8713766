from datetime import timedelta

import pytest
from django.utils import timezone

from flowai.engine.messages import Text
from flowai.gateways.models import Channel
from sessions_app import commands
from sessions_app.channels.upkeep import renew_tokens
from sessions_app.models import Chat, StoredFile
from sessions_app.outreach import reply_deadline
from tests.channels.support import answering, channel_path, instagram, saying, text
from tests.support.bots import PARROT
from tests.support.meta import refusal
from tests.support.servers import FakeServer


def test_the_name_is_looked_up_and_taps_and_stories_are_read(site):
    site.load(answering("{{contact.name}}: {{input}} {{message.story.id}}"), channels=[instagram()])
    bia = site.follower()
    site.meta.objects[bia.user_id] = {"name": "Bia"}
    assert bia.say("nice", reply_to={"story": {"id": "7", "url": "https://cdn.example/7"}}) == ["Bia: nice 7"]
    bia.event(postback={"title": "Prices", "payload": "prices"})
    assert bia.news() == ["Bia: prices "]
    assert Chat.objects.get().contact.name == "Bia" and bia.history()[0]["label"] == "Replied to your story"


def test_attachments_are_stored_but_not_a_storys_media_and_an_unsend_erases(site, settings):
    site.load(PARROT, channels=[instagram()])
    bia = site.follower()
    with FakeServer(lambda request: (200, b"picture", {"Content-Type": "image/png"})) as cdn:
        kinds = ["image", "image", "story_mention", "ephemeral"]
        bia.say(mid="m1", attachments=[{"type": kind, "payload": {"url": f"{cdn.url}/{kind}"}} for kind in kinds])
    assert [request.path for request in cdn.requests] == ["/image", "/image"]
    assert [row["type"] for row in bia.history()[::2]] == ["image", "image", "mention", "unsupported"]

    assert bia.say(mid="m1", is_deleted=True) == []
    assert all(row["isDeleted"] and not row["file"] for row in bia.history()[:8:2])
    assert not StoredFile.objects.exclude(path="").exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_each_edit_counts(site):
    site.load(PARROT, channels=[instagram()])
    bia = site.follower()
    bia.say("one", mid="m1")
    for number, words in enumerate(["two", "three"], 1):
        bia.event(message_edit={"mid": "m1", "text": words, "num_edit": number})
    assert bia.news() == [] and [bia.history()[0][name] for name in ("text", "originalText")] == ["three", "one"]


def test_our_own_echoes_are_dropped_even_when_they_come_first_and_others_are_kept(site):
    site.load(saying(text("ã" * 300 + " " + "é" * 300)), channels=[instagram()])
    bia = site.follower()
    site.meta.scripted[bia.user_id].append(lambda request: bia.send("ã", is_echo=True, mid="wamid.out1"))
    assert bia.say("hi") == ["ã" * 300, "é" * 300]
    assert bia.say("é", is_echo=True, mid=bia.received[1].id) == bia.say("From the app", is_echo=True) == []
    assert [(row["direction"], row["text"][:4]) for row in bia.history()] == [
        ("in", "hi"),
        ("out", "ãããã"),
        ("out", "From"),
    ]


def test_a_read_covers_what_came_before(site):
    site.load(saying(text("one"), text("two"), text("three")), channels=[instagram()])
    bia = site.follower()
    bia.say("hi")
    bia.event(read={"mid": bia.received[1].id})
    assert [row["status"] for row in bia.history()[1:]] == ["read", "read", "sent"]


def test_only_a_person_uses_the_human_agent_tag(site, boss):
    site.load(PARROT, channels=[instagram(humanAgentTag=True, pageId="4400")])
    bia = site.follower()
    bia.say("hi")
    commands.say(chat := Chat.objects.get(), Text(text="Hello"), author_id=boss.pk)
    assert bia.news(1) == ["Hello"] and [sent.body.get("tag") for sent in bia.received] == [None, "HUMAN_AGENT"]
    assert site.meta.requests[-1].path.endswith("/4400/messages")
    assert reply_deadline(chat) - chat.window_expires_at == timedelta(days=6)


@pytest.mark.parametrize(
    ("code", "subcode", "pauses"),
    [
        (10, 2534022, False),
        (200, 1545041, False),
        (551, None, False),
        (10, 7, False),
        (200, 2534041, True),
        (190, 463, True),
    ],
)
def test_only_the_accounts_own_trouble_pauses_it(site, code, subcode, pauses):
    site.load(PARROT, channels=[instagram()])
    bia = site.follower()
    site.meta.scripted[bia.user_id].append(refusal(code, error_subcode=subcode))
    assert bia.say("hi") == []
    assert bool(site.get(channel_path("instagram") + "/health")["pausedAt"]) == pauses
    assert site.follower().say("hi") == ([] if pauses else ["ready"])


def test_a_token_is_renewed_and_loading_the_old_one_again_keeps_the_new(site):
    site.load(PARROT, channels=[instagram()])
    site.meta.objects["refresh_access_token"] = {"access_token": "renewed"}
    renew_tokens()
    assert site.meta.requests == []
    Channel.objects.update(token_renewed_at=timezone.now() - timedelta(days=3))
    renew_tokens()
    site.meta.tokens = {"renewed"}
    site.load(PARROT, channels=[instagram()])
    assert site.follower().say("hi") == ["ready"]


def test_a_token_that_cannot_be_renewed_alerts(site, alerts):
    site.load(PARROT, channels=[instagram()])
    sent_alerts = alerts()
    Channel.objects.update(token_renewed_at=timezone.now() - timedelta(days=10))
    renew_tokens()
    renew_tokens()
    assert sent_alerts() == ["tokenNotRenewed"]
