import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flowai.gateways.gateway import Incoming
from flowai.gateways.registry import GATEWAYS
from sessions_app.descriptions import label_of, lines_of, link_of
from sessions_app.models import Message
from tests.channels.support import answering, channel_path
from tests.support.bots import NUMBER, PARROT, VERIFY_TOKEN, whatsapp
from tests.support.site import envelope


def test_the_handshake_needs_a_channels_verify_token(site):
    site.load(PARROT)
    path = "/webhooks/whatsapp?hub.mode=subscribe&hub.challenge=1234&hub.verify_token="
    assert site.request("GET", path + VERIFY_TOKEN).body == "1234"
    assert site.request("GET", path + "other").status == 403
    assert site.request("GET", path.replace("whatsapp", "instagram") + VERIFY_TOKEN).status == 403


def test_a_wrong_secret_is_refused_and_shows_in_the_health(site):
    site.load(PARROT)
    bia = site.person()
    assert site.webhook(envelope(bia.change("hi")), secret="wrong") == 403
    assert site.request("POST", "/webhooks/whatsapp", b"{}").status == 401
    assert bia.news() == []
    health = site.get(channel_path() + "/health")
    assert health["lastWebhookAt"] is None and "app secret" in health["lastError"]


def test_one_channels_secret_does_not_sign_for_another(site):
    site.load(PARROT, channels=[whatsapp(), whatsapp("700999", appSecret="its-own")])
    ours, theirs = site.person(), site.person(number="700999")
    assert site.webhook(envelope(ours.change("hi"), theirs.change("hi"))) == 200
    assert (ours.news(), theirs.news()) == (["ready"], [])


def test_a_redelivery_is_answered_once(site):
    site.load(PARROT)
    bia = site.person()
    body = envelope(bia.change("hi"))
    assert [site.webhook(body), site.webhook(body)] == [200, 200]
    assert bia.news() == ["ready"]


def test_bad_items_cost_a_three_megabyte_batch_nothing(site):
    site.load(PARROT)
    bia = site.person(name="Bi\ud83d\x00")
    junk = [None, {"messages": [7, {"id": {}, "type": []}], "statuses": "x", "metadata": {"phone_number_id": NUMBER}}]
    body = json.dumps(envelope(*junk, bia.change("hi"), {"padding": "x" * 3 * 2**20, "number": "HUGE"}))
    assert site.webhook(body.replace('"HUGE"', "9" * 5000).encode()) == 200
    assert bia.news() == ["ready"]
    assert site.webhook(b"not JSON") == 200
    assert site.webhook(b" " * (4 * 2**20 + 1)) == 413


def test_an_item_with_no_sender_is_not_put_in_its_neighbours_mouth(site):
    site.load(PARROT)
    bia = site.person()
    change = bia.change("hi")
    change["messages"].append({"id": "wamid.damaged"})
    assert site.webhook(envelope(change)) == 200
    assert bia.news() == ["ready"]


def test_flows_read_forms_locations_quotes_and_ads(site):
    site.load(answering("{{message.type}}|{{message.form.size}}{{message.name}}{{message.referral.headline}}"))
    bia = site.person()
    form = {"type": "nfm_reply", "nfm_reply": {"response_json": '{"size": "M", "flow_token": "t"}'}}
    assert bia.say("hi", referral={"headline": "Sale", "source_url": "javascript:alert(1)"}) == ["text|Sale"]
    assert bia.say(type="interactive", interactive=form) == ["form|M"]
    place = {"latitude": -23.5, "longitude": -46.6, "name": "Shop"}
    assert bia.say(type="location", location=place, context={"id": bia.received[0].id}) == ["location|Shop"]

    ad, filled, located = bia.history()[::2]
    assert (ad["label"], ad["lines"], ad["link"]) == ("Came from an ad or a link", ["Sale"], None)
    assert (filled["label"], filled["text"]) == ("Form reply", "size: M")
    assert located["quoted"]["text"] == "text|Sale" and "mlat=-23.5" in located["link"]["url"]


def test_cards_orders_and_unknown_kinds_are_shown(site):
    site.load(PARROT)
    bia = site.person()
    bia.say(type="contacts", contacts=[{"name": {"formatted_name": "Rui"}, "phones": [{"phone": "+1 555"}]}, {}])
    item = {"product_retailer_id": "mug", "quantity": 2, "item_price": 9.5, "currency": "BRL"}
    bia.say(type="order", order={"product_items": [item]})
    bia.say(type="hologram", hologram={})
    card, order, unknown = (row for row in bia.history() if row["direction"] == "in")
    assert card["text"].strip() == "Rui, +1 555"
    assert order["lines"] == ["2 × mug (BRL 9.5)"]
    assert (unknown["type"], unknown["lines"]) == ("unsupported", ["hologram"]) and unknown["label"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_real_content_replaces_its_placeholder(site, order):
    site.load(answering("heard {{input}}"))
    bia = site.person()
    both = [{"type": "unsupported", "errors": [{"code": 131060}]}, {"text": "the ad"}]
    assert [said for index in order for said in bia.say(id="wamid.same", **both[index])] == ["heard the ad"]
    assert [row["text"] for row in bia.history()] == ["the ad", "heard the ad"]


def test_edits_reactions_echoes_and_groups_reach_the_history_and_no_flow(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("helo", id="wamid.first")
    edit = {"original_message_id": "wamid.first", "message": {"type": "text", "text": {"body": "hello"}}}
    echo = {"id": "wamid.echo", "to": bia.phone, "type": "text", "text": {"body": "From the shop's phone"}}
    change = {
        "field": "smb_message_echoes",
        "value": {"metadata": {"phone_number_id": NUMBER}, "message_echoes": [echo]},
    }
    assert bia.say(type="edit", edit=edit) == []
    assert bia.say(type="reaction", reaction={"message_id": bia.received[0].id, "emoji": "👍"}) == []
    assert bia.say("to everyone", group_id="group") == bia.say(type="request_welcome") == []
    assert site.webhook({"entry": [{"changes": [change]}]}) == 200
    assert bia.news() == []

    first, _, _, reaction, _, _, echoed = bia.history()
    assert (first["text"], first["originalText"], first["isEdited"]) == ("hello", "helo", True)
    assert (reaction["isNotice"], reaction["quoted"]["text"]) == (True, "ready")
    assert (echoed["direction"], echoed["label"]) == ("out", "Sent from another app")

    bia.say(type="revoke", revoke={"original_message_id": "wamid.first"})
    assert bia.history()[0]["isDeleted"] and "hel" not in json.dumps([[*row.values()] for row in bia.history()])


def test_a_page_of_messages_costs_no_query_per_row(site, client, boss, django_assert_max_num_queries):
    site.load(PARROT)
    site.meta.keep_file("55", b"picture", "image/png")
    bia = site.person()
    bia.say("hi")
    for _ in range(10):
        bia.send(type="image", image={"id": "55"}, context={"id": bia.received[0].id})
    path = f"/api/chats/{bia.session()['chatId']}/messages"
    client.force_login(boss)
    with django_assert_max_num_queries(6):
        rows = client.get(path).json()["results"]
    assert sum(bool(row["file"] and row["quoted"]) for row in rows) == 10


_FIELDS = """id mid type text body from url payload title image audio location interactive nfm_reply response_json
button_reply contacts name phones order product_items reaction edit revoke system wa_id user_id context referral errors
code status message attachments reply_to story postback read message_edit is_echo is_deleted timestamp latitude BR.1"""
_WORDS = st.sampled_from(_FIELDS.split())
_JUNK = st.recursive(
    _WORDS | st.none() | st.booleans() | st.floats() | st.text(st.characters(), max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_WORDS, inner, max_size=5),
    max_leaves=12,
)


@given(_WORDS, _JUNK, st.dictionaries(_WORDS, _JUNK, max_size=4))
def test_any_item_is_read_and_can_be_shown(kind, body, more):
    item = more | {"id": "1", "mid": "1", "from": "5511", "type": kind, kind: body}
    event = {"sender": {"id": "2"}, "message": item} | more
    value = {"messages": [item], "statuses": [item], "contacts": [more]}
    read = [*GATEWAYS["whatsapp"].read(envelope(value))]
    read += GATEWAYS["instagram"].read({"entry": [{"id": "1", "messaging": [event]}]})
    for message in (item.message for item in read if isinstance(item, Incoming)):
        row = Message(type=message.type, text=message.text, content=json.loads(msgspec.json.encode(message)))
        assert all(isinstance(line, str) for line in [label_of(row), *lines_of(row)])
        assert (link_of(row) or {"url": "http"})["url"].lower().startswith("http")
