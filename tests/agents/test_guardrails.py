import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stdnum import luhn

from agents.masking import Masker
from tests.agents.provider import ask, calls, decides, refusal, says, with_agents
from tests.support.bots import APOLOGY
from tests.support.site import envelope

CPF, CARD, EMAIL = "529.982.247-25", "4111 1111 1111 1111", "bia.souza+x@example.com.br"
SORRY = "Sorry, I can't help with that."


def masker():
    return Masker({"cpf", "card", "email"}, "stay")


def test_a_blocked_message_never_reaches_the_provider_then_or_later(site, provider):
    rules = [
        {"type": "terms", "terms": ["cartão clonado"], "message": "No, {{contact.name}}."},
        {"type": "patterns", "patterns": [r"\bsenha \d+"], "appliesTo": "input"},
    ]
    bia = with_agents(site, provider.agent("helper", says("Hello"), guardrails=rules))
    texts = "um CARTAO  clonado!", "senha 1234", "cartão clonadora"
    assert [ask(bia, text) for text in texts] == [["No, Bia."], [SORRY], ["Hello"]]
    assert not re.search("CARTAO|1234", provider.everything)


@pytest.mark.parametrize("answer", [says("Try _Rival_"), calls("endAgentSession", message="Try Rival")])
def test_a_blocked_answer_is_not_sent(site, provider, answer):
    rule = {"type": "terms", "terms": ["rival"], "appliesTo": "output", "action": "handoff", "queueId": "sales"}
    queues = [{"id": "support"}, {"id": "sales"}]
    bia = with_agents(site, provider.agent("helper", answer, guardrails=[rule]), queues=queues)
    assert ask(bia, "is rival better?") == ["Let me get someone to help you."]
    assert bia.tickets()[-1]["queueId"] == "sales"


def test_moderation_and_a_judge_each_stop_a_turn(site, provider):
    provider.script("judge", lambda body: decides(reason="", breaks_rule="vote" in body["input"][0]["content"]))
    rules = [
        {"type": "moderation", "appliesTo": "input"},
        {
            "type": "judge",
            "name": "politics",
            "rule": "No politics",
            "model": "judge",
            "action": "end",
            "message": "Bye",
        },
    ]
    bia = with_agents(site, provider.agent("helper", says("Hello"), says("Go vote"), guardrails=rules))
    assert [ask(bia, text) for text in ("hi", "flagme")] == [["Hello"], [SORRY]]
    assert ask(bia, "and now?", 2) == ["Bye", 'guardrail:Stopped by the guardrail "politics".']
    assert "No politics" in provider.seen["judge"][0]["instructions"]


@pytest.mark.parametrize("verdict", [refusal(400), says("Looks fine to me")])
def test_a_judge_that_fails_lets_nothing_through(site, provider, verdict):
    provider.script("judge", verdict)
    rule = {"type": "judge", "rule": "No politics", "model": "judge", "appliesTo": "output"}
    assert ask(with_agents(site, provider.agent("helper", says("Unchecked"), guardrails=[rule])), "hi") == [APOLOGY]


def test_budgets_are_for_each_session_and_each_day(site, provider):
    rules = [
        {"type": "budget", "tokensPerSession": 200, "action": "say", "message": "Enough for you"},
        {"type": "budget", "tokensPerDay": 350, "action": "say", "message": "Enough for today"},
    ]
    bia, caio = with_agents(site, provider.agent("helper", says("Hello"), guardrails=rules)), site.person("Caio")
    heard = [ask(person, "hi")[0] for person in (bia, bia, bia, caio, caio)]
    assert heard == ["Hello", "Hello", "Enough for you", "Hello", "Enough for today"]


def test_masked_data_leaves_by_no_route_and_still_reaches_tools_and_the_contact(site, provider):
    def placeholder(kind, body):
        return re.search(rf"\[{kind}-\w+\]", json.dumps(body["input"]))[0]

    source = "ctx.variables.got = ctx.arguments.cpf; return {cpf: 52998224725, note: 'a\\n' + ctx.contact.context.mail}"
    provider.script("judge", decides(reason="", breaks_rule=False))
    provider.script("mood", decides(label="neutral", score=0))
    front = provider.agent(
        "front",
        lambda body: calls("find", cpf=placeholder("cpf", body)),
        lambda body: says(f"Found {placeholder('email', body)} and {placeholder('card', body)}"),
        calls("transferToAgent", agentId="billing"),
        systemPrompt="{{contact.name}} {{session.lastInput}} {{contact.context.mail}}",
        tools=["find"],
        transferTo=["billing"],
        guardrails=[{"type": "mask"}, {"type": "moderation"}, {"type": "judge", "rule": "r", "model": "judge"}],
        sentiment={"mode": "perRound", "model": "mood"},
    )
    billing = provider.agent("billing", calls("transferToHuman", message="Wait"), says("A suggestion"))
    remember = {"inputActions": [{"type": "setContactContext", "key": "mail", "value": EMAIL}]}
    with_agents(site, front, billing, block=remember, tools=[{"id": "find", "source": source}])
    bia = site.person(f"Bia {CPF}")
    assert ask(bia, f"CPF {CPF}\ncard {CARD} 12/29") == [f"Found {EMAIL} and •••• 1111"]
    assert bia.session()["variables"] == {"got": CPF}
    site.webhook(envelope(bia.change("5555 5555"), bia.change("5555 4444")))
    assert bia.news(at_least=1) == ["Wait"]
    assert site.post(f"/api/tickets/{bia.tickets()[-1]['id']}/suggestion") == {"text": "A suggestion"}
    assert all(provider.seen[model] for model in ("judge", "mood"))
    assert not re.search(r"982\.247|2998224|souza|1111 1111|5555 5555", provider.everything)


@pytest.mark.parametrize(
    "text",
    [
        "52998224725",
        "529 982 247 25",
        "529.982.247-26",
        "５２９９８２２４７２５",
        "3782 822463 10005",
        "joão@exemplo.com",
    ],
)
def test_personal_data_is_masked_as_people_type_it(text):
    assert re.fullmatch(r"é \[\w+-[a-p]{6}\]\.", masker().hide(f"é {text}."))


@pytest.mark.parametrize("text", ["order 12345678901", "2027-01-02 15:43", "R$ 1.234,50", "@bia", "+55 11 98765-4321"])
def test_other_numbers_are_left_alone(text):
    assert masker().hide(text) == text


def test_json_of_any_depth_is_masked():
    assert "982" not in masker().hide("[" * 600 + f'"{CPF}"' + "]" * 600)


def test_only_the_kinds_that_are_asked_for_are_masked():
    assert re.fullmatch(rf"\[cpf-\w+\], {CARD}, a@b\.co", Masker({"cpf"}, "stay").hide(f"{CPF}, {CARD}, a@b.co"))


@given(
    st.text("0123456789", min_size=14, max_size=14),
    st.sampled_from(["", " ", "-", "."]),
    st.text("ab ,:\n", max_size=9),
)
def test_any_card_is_hidden_and_comes_back_as_it_was_written(middle, separator, around):
    digits = f"4{middle}{luhn.calc_check_digit('4' + middle)}"
    text, mask = around + separator.join(re.findall("....", digits)) + around, masker()
    hidden = mask.hide(text)
    assert not re.search(r"\d", hidden)
    assert mask.restore({"a": [hidden]}) == {"a": [text]}
