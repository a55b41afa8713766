"""Shorthand for bot files."""

from tests.support.meta import TOKEN

NUMBER = "700100"
APP_SECRET = "test-app-secret"
VERIFY_TOKEN = "test-verify-token"
APOLOGY = "We ran into a technical problem. Let me get someone to help you."


def step(id, says=None, then=None, **fields):
    content = {"content": [{"type": "text", "text": says}]} if says else {}
    return {"id": id} | content | ({"defaultOutput": then} if then else {}) | fields


def question(id, says=None, then=None, input=None, **fields):
    return step(id, says, then, input=input or {}, **fields)


def definition(*blocks, **fields):
    return {"onboardingBlockId": blocks[0]["id"], "blocks": list(blocks)} | fields


def whatsapp(number=NUMBER, **fields):
    credentials = {"accessToken": TOKEN, "appSecret": APP_SECRET, "verifyToken": VERIFY_TOKEN}
    return {"type": "whatsapp", "phoneNumberId": number, "messagesPerSecond": 10_000} | credentials | fields


def bot_file(main, router=None, flows=None, **sections):
    """The router `shop`, which starts at the flow `main` and has a WhatsApp number and the web chat `site`."""
    definitions = {"main": main} | (flows or {})
    return {
        "router": {"id": "shop", "initialFlowId": "main"} | (router or {}),
        "flows": [{"id": id, "definition": flow} for id, flow in definitions.items()],
        "channels": [whatsapp(), {"type": "webchat", "id": "site"}],
    } | sections


PARROT = definition(question("first", "ready", "again"), question("again", "heard {{input}}", "again"))
DESK = definition(
    step("desk", "One moment", "after", type="humanAttendance"),
    question("after", "Back from ticket {{ticket.queueId}}"),
)
THROW = {"type": "executeScript", "source": "throw new Error('broken on purpose')"}
