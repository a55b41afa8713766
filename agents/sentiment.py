"""How the contact feels, rated after each answer has left."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from agents import guardrails, prompting
from agents.steps import Step
from flowai.engine.events import AgentFelt
from flowai.engine.stay import transcript
from sessions_app.commands import stamp

_READ_CHARS = 4_000
_INSTRUCTIONS = (
    "These are the latest lines of a conversation with a business. Rate how the customer feels by the end of them, "
    "with a score from -1 (furious) through 0 (neutral) to 1 (delighted)."
)


class Feeling(Struct, forbid_unknown_fields=True):
    label: Literal["negative", "neutral", "positive"]
    score: Annotated[float, Meta(ge=-1, le=1)]


async def rate(step: Step, turn: int) -> AgentFelt | None:
    model = step.model()
    spec = model.agent.sentiment
    if spec.mode == "off" or await guardrails.spent_budget(model):
        return None
    # What has come since the answer has not passed the guardrails yet.
    answered = [message for message in step.state.messages if not message.is_unanswered]
    lines = [
        f"{'Customer' if item['role'] == 'user' else 'Agent'}: {model.masker.hide(item['content'])}"
        for item in prompting.items(transcript.newest(answered, _READ_CHARS))
        if "role" in item
    ]
    feeling = await model.decide(_INSTRUCTIONS, "\n".join(lines), Feeling, spec.model)
    is_upset = spec.handoff_below is not None and feeling.score < spec.handoff_below
    return AgentFelt(
        ticket_id=step.state.ticket_id,
        turn=turn,
        label=feeling.label,
        score=feeling.score,
        handoff_message=step.worded(spec.message, "handoff") if is_upset else None,
        queue_id=spec.queue_id,
        **stamp(),
    )
