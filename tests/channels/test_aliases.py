import pytest

from flowai.base import redis
from sessions_app.models import Chat, Contact
from tests.support.bots import NUMBER, PARROT
from tests.support.site import envelope

SPELLINGS = [
    ("553180000001", "5531980000001"),
    ("5215512345678", "525512345678"),
    ("541123456789", "5491123456789"),
]


@pytest.fixture(params=["live", "expired", "wiped"])
def later(request, site):
    """What becomes of the session between two messages. Gives the answer that the same person then gets."""
    site.load(PARROT)

    def pass_time():
        site.settle()
        patterns = {"live": [], "expired": ["session:*"], "wiped": ["session:*", "alias:*", "owner:*"]}[request.param]
        for key in (key for pattern in patterns for key in redis.client().keys(pattern)):
            redis.client().delete(key)
        return ["ready"] if patterns else ["heard again"]

    return pass_time


def test_a_phone_may_appear_and_disappear(site, later):
    site.person(phone=None, user_id="BR.1").say("hi")
    for phone in ("5511900000001", None):
        answer = later()
        before = len(site.meta.sent["5511900000001"])
        site.person(phone=phone, user_id="BR.1").say("again")
        assert [sent.text for sent in site.meta.sent["5511900000001"][before:]] == answer
    assert Contact.objects.get().phone == "5511900000001" and Chat.objects.count() == 1


def test_two_spellings_are_one_person_who_is_answered_as_they_wrote(site, later):
    for first, second in [*SPELLINGS, ("5531980000002", "553180000002")]:
        site.person(phone=first).say("hi")
        answer = later()
        assert site.person(phone=second).say("again") == answer
    assert Contact.objects.count() == 4


def test_a_brazilian_landline_takes_no_ninth_digit(site):
    site.load(PARROT)
    assert site.person(phone="553132000001").say("hi") == site.person(phone="5531932000001").say("hi") == ["ready"]


@pytest.mark.parametrize("new_id", [{"user_id": "BR.2", "previous_user_id": "BR.1"}, {}])
def test_a_changed_number_keeps_its_contact_and_frees_the_old_one(site, later, new_id):
    old, new = site.person(user_id="BR.1"), site.person(user_id="BR.2")
    old.say("hi")
    answer = later()
    assert old.say(type="system", system={"type": "user_changed_number", "wa_id": new.phone} | new_id) == []
    assert new.say("again") == answer
    assert Contact.objects.get().phone == new.phone

    assert site.person(phone=old.phone, user_id="BR.3").say("hi") == ["ready"]
    assert new.say("still me") == ["heard still me"]
    assert Chat.objects.count() == 2


def test_a_changed_user_id_keeps_its_contact(site, later):
    site.person(phone=None, user_id="BR.1").say("hi")
    answer = later()
    update = {"user_id": {"previous": "BR.1", "current": "BR.2"}}
    value = {"metadata": {"phone_number_id": NUMBER}, "user_id_update": [update]}
    site.webhook({"entry": [{"changes": [{"field": "user_id_update", "value": value}]}]})
    assert site.person(phone=None, user_id="BR.2").say("again") == answer
    assert Chat.objects.get().user_id == "BR.2"


def test_a_recycled_phone_inherits_nothing(site, later):
    bia = site.person("Bia", user_id="BR.1")
    bia.say("my secret")
    later()
    rui = site.person("Rui", phone=bia.phone, user_id="BR.2")
    assert rui.say("hi") == ["ready"]
    assert rui.say("again") == ["heard again"]

    hers, his = (Chat.objects.get(contact__name=name) for name in ("Bia", "Rui"))
    assert [message.text for message in hers.messages.filter(direction="in")] == ["my secret"]
    assert (hers.contact.phone, his.contact.phone) == ("", rui.phone) and hers.session_id != his.session_id

    site.person("Bia", phone=None, user_id="BR.1").say("back")
    assert hers.messages.filter(text="back").exists() and len(rui.news()) == 0


def test_one_person_twice_in_a_batch_is_met_once(site):
    site.load(PARROT)
    bia = site.person(user_id="BR.1")
    site.webhook(envelope(bia.change("hi"), site.person(phone=None, user_id="BR.1").change("again")))
    assert bia.news() == ["ready", "heard again"] and Contact.objects.count() == 1
