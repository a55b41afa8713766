"""The engine's events for each step of a script."""

from collections.abc import Iterator
from typing import Any

from flowai.engine import events
from flowai.engine.effects import UpdateContact
from flowai.engine.messages import Inbound, Sender
from flowai.engine.session import Helpdesk, JumpTarget, Session, Survey
from flowai.flows.rehearsal.script import AgentEnding, Cue, TicketClosing

_SILENCE = AgentEnding.model_validate({"endReason": "inactivity"})


def events_for(cue: Cue, session: Session, id: str, at: int) -> Iterator[events.Event]:
    """None at all if the step cannot apply. Run each before asking for the next, which may depend on it."""
    stamp: dict[str, Any] = {"id": id, "at": at}
    if cue.is_message:
        yield events.MessageReceived(channel_id=0, sender=Sender(), message=_message(cue, id, at), **stamp)
    # An agent's timer starts when its model answers, and here none does.
    if (stay := session.agent_state) and (ending := _SILENCE if cue.timeout else cue.end_agent):
        outcome = ending.model_dump(include={"end_reason", "summary"})
        yield events.EditVariables(variables=ending.variables, **stamp)
        yield events.AgentSessionEnded(ticket_id=stay.ticket_id, jump_target=ending.jump(), **outcome, **stamp)
    if cue.close_ticket and stay:
        # The agent had passed the contact to a person, which moves no flow and so is not recorded.
        yield events.ManualHandoff(ticket_id=stay.ticket_id, **stamp)
    if cue.close_ticket and session.helpdesk:
        yield _closing(cue.close_ticket, session.helpdesk, stamp)
    if cue.resume and (frozen := session.frozen_by_error):
        yield events.Unfreeze(error_id=frozen.id, target=cue.resume.jump(), variables=cue.resume.variables, **stamp)
    if redirect := cue.redirect:
        target = redirect.jump() or JumpTarget()
        yield events.Redirect(target=target, execute_on_entry=redirect.execute_on_entry, **stamp)
    if cue.set_variables is not None:
        yield events.EditVariables(variables=cue.set_variables, **stamp)
    if cue.edit_contact:
        yield events.ContactEdited(change=UpdateContact(**cue.edit_contact.model_dump()), **stamp)


def _message(cue: Cue, id: str, at: int) -> Inbound:
    return Inbound(
        external_id=id,
        type=cue.type or ("text" if cue.tap is None else "interactive"),
        sent_at=at,
        text=cue.say or cue.tap or "",
        choice_id=cue.tap or cue.payload,
        is_tap=cue.tap is not None,
        details=cue.details,
    )


def _closing(closing: TicketClosing, desk: Helpdesk, stamp: dict[str, Any]) -> events.HumanSessionEnded:
    return events.HumanSessionEnded(
        ticket_id=desk.ticket_id,
        ticket={"id": desk.ticket_id, "number": 1, "queueId": desk.queue_id, "tags": []} | closing.ticket,
        jump_target=closing.jump(),
        survey=Survey(**closing.survey.model_dump()) if closing.survey else None,
        **stamp,
    )
