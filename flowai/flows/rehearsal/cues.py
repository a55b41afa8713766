"""The engine's event for each step of a script."""

from typing import Any

from flowai.engine import events
from flowai.engine.effects import UpdateContact
from flowai.engine.messages import Inbound, Sender
from flowai.engine.session import JumpTarget, Session, Survey
from flowai.flows.rehearsal.script import Cue, TicketClosing


def event_for(cue: Cue, session: Session, id: str, at: int) -> events.Event | None:
    """None if the step cannot apply to the session as it is."""
    stamp: dict[str, Any] = {"id": id, "at": at}
    if cue.is_message:
        return events.MessageReceived(channel_id=0, sender=Sender(), message=_message(cue, id, at), **stamp)
    if cue.close_ticket and session.helpdesk:
        return _closing(cue.close_ticket, session, stamp)
    if (ending := cue.end_agent) and session.agent_state:
        outcome = ending.model_dump(include={"end_reason", "summary"})
        ticket_id = session.agent_state.ticket_id
        return events.AgentSessionEnded(ticket_id=ticket_id, jump_target=ending.jump(), **outcome, **stamp)
    if cue.resume and (frozen := session.frozen_by_error):
        return events.Unfreeze(error_id=frozen.id, target=cue.resume.jump(), variables=cue.resume.variables, **stamp)
    if redirect := cue.redirect:
        target = redirect.jump() or JumpTarget()
        return events.Redirect(target=target, execute_on_entry=redirect.execute_on_entry, **stamp)
    if cue.set_variables is not None:
        return events.EditVariables(variables=cue.set_variables, **stamp)
    if cue.edit_contact:
        return events.ContactEdited(change=UpdateContact(**cue.edit_contact.model_dump()), **stamp)
    return None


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


def _closing(closing: TicketClosing, session: Session, stamp: dict[str, Any]) -> events.HumanSessionEnded:
    assert session.helpdesk
    ticket_id, queue_id = session.helpdesk.ticket_id, session.helpdesk.queue_id
    return events.HumanSessionEnded(
        ticket_id=ticket_id,
        ticket={"id": ticket_id, "number": 1, "queueId": queue_id, "tags": []} | closing.ticket,
        jump_target=closing.jump(),
        survey=Survey(**closing.survey.model_dump()) if closing.survey else None,
        **stamp,
    )
