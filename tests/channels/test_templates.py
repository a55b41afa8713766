import pytest

from flowai.base.errors import Refused
from flowai.gateways.models import Channel
from sessions_app.channels.upkeep import sync_all_templates
from sessions_app.models import Chat, Contact
from sessions_app.outreach import chat_for_phone, has_opted_out
from tests.channels.support import channel_path, saying, text, token_of
from tests.support.bots import DESK, NUMBER, PARROT, definition, question, whatsapp

SHIPPED = {
    "name": "shipped",
    "language": "en_US",
    "status": "APPROVED",
    "category": "UTILITY",
    "components": [
        {"type": "HEADER", "format": "TEXT", "text": "Order {{1}}"},
        {"type": "BODY", "text": "Hi {{name}}, it is on its way."},
        {"type": "BUTTONS", "buttons": [{"type": "QUICK_REPLY", "text": "Thanks"}]},
    ],
}
SALE = SHIPPED | {"name": "sale", "category": "MARKETING", "components": [{"type": "BODY", "text": "Half price!"}]}
NOTICE = {"name": "shipped", "parameters": {"header.1": "42", "name": "Bia"}}
AFTER = definition(question("hello", "wrong block"), question("answer", "{{order}}: {{input}}"))


def load(site, flow=PARROT):
    def page(request):
        if request.query.get("after") == "second":
            return 200, {"data": [SALE, SALE | {"name": "draft", "status": "PENDING"}]}
        return 200, {"data": [SHIPPED], "paging": {"next": "more", "cursors": {"after": "second"}}}

    site.meta.objects["900/message_templates"] = page
    site.load(flow, channels=[whatsapp(businessAccountId="900")], router={"locale": "pt-BR"})
    sync_all_templates()


def start(site, phone, template=NOTICE, **fields):
    answer = site.api("POST", channel_path() + "/conversations", {"phone": phone, "template": template} | fields)
    site.settle()
    return answer


def test_approved_templates_are_synced_and_listed_for_a_preview(site):
    load(site)
    sale, shipped = site.api("GET", channel_path() + "/templates", token=token_of("attendant")).body["results"]
    assert (sale["name"], shipped["header"], shipped["buttons"]) == ("sale", "Order {{header.1}}", ["Thanks"])
    assert shipped["parameters"] == ["header.1", "name"]

    site.meta.tokens = set()
    assert site.api("POST", channel_path() + "/templates/sync").status == 409
    assert len(site.rows(channel_path() + "/templates")) == 2


def test_a_conversation_starts_at_a_block_and_is_answered_from_another_spelling(site):
    load(site, AFTER)
    fields = {"blockId": "answer", "variables": {"order": 42}, "clientId": "once"}
    first, second = (start(site, "(31) 98000-0001", **fields) for _ in range(2))
    assert first.status == 202 and first.body == second.body and len(site.meta.sent["5531980000001"]) == 1
    assert site.get(f"/api/sessions/{first.body['sessionId']}")["ttlMs"] > 6 * 86_400_000

    bia = site.person(phone="553180000001", user_id="BR.1")
    assert bia.say(type="button", button={"text": "Thanks", "payload": "Thanks"}) == ["42: Thanks"]
    assert bia.history()[0]["text"] == "Order 42\n\nHi Bia, it is on its way."
    assert bia.session()["ttlMs"] <= 30 * 60_000 and Chat.objects.count() == 1


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"phone": "123"}, "badPhone"),
        ({"template": {"name": "draft"}}, "unknownTemplate"),
        ({"template": {"name": "shipped", "parameters": ["Bia"]}}, "templateParameters"),
        ({"template": {"name": "sale", "parameters": ["extra"]}}, "templateParameters"),
        ({"blockId": "nowhere"}, "missingBlock"),
    ],
)
def test_a_start_that_cannot_work_is_refused_and_leaves_nothing(site, fields, code):
    load(site)
    answer = start(site, **{"phone": "+55 11 98000-0001"} | fields)
    assert (answer.status, answer.body["code"]) == (409, code) and not Contact.objects.exists()


def test_a_start_does_not_take_a_contact_from_their_ticket(site):
    load(site, DESK)
    bia = site.person(phone="5511980000001")
    bia.say("hi")
    assert start(site, bia.phone).body["code"] == "ticketOpen"


@pytest.mark.parametrize(
    ("known", "typed"),
    [("553180000001", "31 98000-0001"), ("5215512345678", "+52 55 1234 5678"), ("5491123456789", "+54 11 2345-6789")],
)
def test_a_typed_number_finds_its_chat_and_changes_nothing(site, known, typed):
    load(site)
    site.person("Bia", phone=known).say("hi")
    for spelling in (typed, known):
        contact = chat_for_phone(Channel.objects.get(), spelling, "Other").contact
        assert (contact.name, contact.phone) == ("Bia", known)


def test_only_whatsapp_starts_a_conversation(site):
    site.load(PARROT)
    with pytest.raises(Refused, match="WhatsApp"):
        chat_for_phone(Channel.objects.get(type="webchat"), "+55 11 98000-0001")


def prefer(site, person, value):
    preference = {"wa_id": person.phone, "category": "marketing_messages", "value": value, "timestamp": 1}
    change = {"metadata": {"phone_number_id": NUMBER}, "user_preferences": [preference]}
    site.webhook({"entry": [{"changes": [{"field": "user_preferences", "value": change}]}]})
    site.settle()


def test_who_opted_out_gets_no_marketing_from_the_api_or_a_flow(site):
    load(site, saying({"type": "template", "name": "sale", "language": "en_US"}, text("after")))
    bia = site.person(phone="5511980000001")
    prefer(site, bia, "stop")
    assert bia.say("hi") == ["after"]
    assert "opted out" in next(row["failure"] for row in bia.history() if row["type"] == "template")
    assert start(site, bia.phone, {"name": "sale"}).body["code"] == "optedOut"
    assert start(site, bia.phone).status == 202
    prefer(site, bia, "resume")
    assert start(site, bia.phone, {"name": "sale"}).status == 202


def test_metas_refusal_is_remembered_as_an_opt_out(site):
    load(site)
    bia = site.person(phone="5511980000001")
    start(site, bia.phone, {"name": "sale"})
    bia.report(bia.received[0], "failed", 131050)
    assert has_opted_out(Contact.objects.get())
