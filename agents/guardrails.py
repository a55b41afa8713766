"""Finds the guardrail, if any, that stops a text or a turn."""

import asyncio
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from agents.model import Model
from agents.specs import AgentSpec, Budget, Check, Judge, Mask, Moderation, Patterns, Side, Terms, TextCheck
from flowai.engine.values.patterns import search
from flowai.engine.values.text import fold
from flowai.engine.wording import Phrase

DEFAULT_MESSAGES = {
    "say": Phrase("Sorry, I can't help with that."),
    "end": Phrase("Sorry, I can't go on with this conversation."),
    "handoff": Phrase("Let me get someone to help you."),
}


class Judgement(Struct, forbid_unknown_fields=True):
    reason: str
    breaks_rule: bool


def masked_kinds(agents: Iterable[AgentSpec]) -> set[str]:
    return {kind for agent in agents for rule in agent.guardrails if isinstance(rule, Mask) for kind in rule.kinds}


async def spent_budget(model: Model) -> Budget | None:
    for rule in model.agent.guardrails:
        if isinstance(rule, Budget) and await model.account.has_used_up(rule):
            return rule
    return None


async def broken_by(model: Model, side: Side, text: str) -> Check | None:
    """A text that is stopped here is not sent to be judged. A judge that fails is a fault, and lets nothing through."""
    rules = [r for r in model.agent.guardrails if isinstance(r, TextCheck) and r.applies_to in (side, "both") and text]
    if rule := next((rule for rule in rules if _matches(rule, text)), None):
        return rule
    remote = [rule for rule in rules if isinstance(rule, Moderation | Judge)]
    verdicts = await asyncio.gather(*(_is_broken(model, rule, side, text) for rule in remote), return_exceptions=True)
    for rule, verdict in zip(remote, verdicts, strict=True):
        if isinstance(verdict, BaseException):
            raise verdict
        if verdict:
            return rule
    return None


def _matches(rule: TextCheck, text: str) -> bool:
    if isinstance(rule, Terms):
        return bool(_whole_words(tuple(rule.terms)).search(" ".join(fold(text).split())))
    return isinstance(rule, Patterns) and any(search(pattern, text) for pattern in rule.patterns)


@lru_cache(maxsize=256)
def _whole_words(terms: tuple[str, ...]) -> re.Pattern[str]:
    # An underscore is no letter here: it is how Markdown and WhatsApp write italics.
    any_term = "|".join(re.escape(" ".join(fold(term).split())) for term in terms)
    return re.compile(rf"(?<![^\W_])(?:{any_term})(?![^\W_])")


async def _is_broken(model: Model, rule: Moderation | Judge, side: Side, text: str) -> bool:
    if isinstance(rule, Moderation):
        return await model.is_flagged(text, rule.model)
    author = "a customer wrote to a business" if side == "input" else "a business's assistant is about to send"
    instructions = f"Decide whether a message that {author} breaks this rule:\n\n{rule.rule}"
    return (await model.decide(instructions, text, Judgement, rule.model)).breaks_rule
