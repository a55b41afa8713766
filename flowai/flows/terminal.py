"""A rehearsal as lines of text."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from django.utils.translation import gettext as _

from flowai.engine.effects import OpenTicket, RecordError
from flowai.flows.rehearsal.playing import Outcome, Rehearsal
from flowai.flows.rehearsal.script import Cue
from flowai.flows.rehearsal.stage import on_stage


def converse(rehearsal: Rehearsal, keyboard: TextIO, screen: Any) -> None:
    is_typed = keyboard.isatty()
    if is_typed:
        screen.write(_("Say something. Also: /timeout, /close (a ticket or an agent), /vars, /restart, /quit."))
    with suppress(KeyboardInterrupt):
        while True:
            if is_typed:
                screen.write("> ", ending="")
                screen.flush()
            line = keyboard.readline()
            if not line or line.strip() == "/quit":
                return
            for shown in _respond(rehearsal, line.rstrip("\r\n")):
                screen.write(shown)
            screen.flush()


def _respond(rehearsal: Rehearsal, line: str) -> Iterator[str]:
    def play(step: dict[str, Any], if_impossible: str = "") -> Iterator[str]:
        outcome = on_stage(lambda stage: rehearsal.play(Cue.model_validate(step | {"waitMs": 1}), stage, "send"))
        yield from _show(outcome) if outcome.applied else [if_impossible]

    session = rehearsal.session
    match line.strip():
        case "":
            return
        case "/vars":
            yield json.dumps(session.variables if session else {}, indent=2, ensure_ascii=False)
        case "/restart":
            rehearsal.session = None
        case "/timeout":
            yield from play({"timeout": True}, _("[No timer is running.]"))
        case "/close":
            ending = "endAgent" if session and session.agent_state else "closeTicket"
            yield from play({ending: {}}, _("[No ticket is open.]"))
        case _:
            yield from play({"say": line})


def _show(outcome: Outcome) -> Iterator[str]:
    yield from outcome.replies
    for effect in outcome.effects:
        match effect:
            case RecordError():
                where = f"{effect.flow_id} › {effect.block_id} › {effect.phase}"  # noqa: RUF001
                yield _("[Frozen at %(where)s: %(cause)s]") % {"where": where, "cause": effect.message}
            case OpenTicket(kind="human"):
                yield _("[Handed to a person. Type /close to close the ticket.]")
            case OpenTicket(kind="ai"):
                yield _("[Handed to an AI agent. Type /close to end its stay.]")
    if outcome.state == "ended":
        yield _("[The session has ended.]")
