"""The satisfaction question that a queue may ask between a ticket's close and the rest of the flow."""

from flowai.engine import lifetime
from flowai.engine.answers import chosen_option
from flowai.engine.effects import RateTicket
from flowai.engine.messages import Choice, Inbound, Option
from flowai.engine.run import Run
from flowai.engine.session import Closing, Survey

_SCORES = range(1, 6)
_OPTIONS = [Option(id=f"rating-{score}", title=f"{score} {'★' * score}", aliases=[str(score)]) for score in _SCORES]


def ask(run: Run, closing: Closing, survey: Survey) -> None:
    run.session.closing = closing
    run.said.append(Choice(text=run.render(survey.question), options=_OPTIONS))
    lifetime.renew(run, run.bot.router.session_expiry_ms or survey.timeout_ms, survey.timeout_ms)


def take_answer(run: Run, closing: Closing, message: Inbound) -> None:
    """Anything but a score skips the question."""
    if closing.survey and (option := chosen_option(_OPTIONS, message)):
        run.effects.append(RateTicket(ticket_id=closing.ticket_id, score=_SCORES[_OPTIONS.index(option)]))
        run.say(run.render(closing.survey.thanks))
