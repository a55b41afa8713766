"""A rehearsal as lines of text."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TextIO

from django.utils.translation import gettext as _

from flowai.engine.effects import OpenTicket, RecordError
from flowai.engine.messages import as_plain_text
from flowai.engine.turn import Turn
from flowai.flows.rehearsal import Rehearsal


def converse(rehearsal: Rehearsal, wait_for: Callable[[Any], Any], keyboard: TextIO, screen: Any) -> None:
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
            for shown in _respond(rehearsal, wait_for, line.rstrip("\r\n")):
                screen.write(shown)
            screen.flush()


def _respond(rehearsal: Rehearsal, wait_for: Callable[[Any], Any], line: str) -> Iterator[str]:
    match line.strip():
        case "":
            return
        case "/vars":
            yield json.dumps(rehearsal.session.variables if rehearsal.session else {}, indent=2, ensure_ascii=False)
        case "/restart":
            rehearsal.session = None
        case "/timeout":
            turn = wait_for(rehearsal.fire_timer())
            yield from _show(turn) if turn else [_("[No timer is running.]")]
        case "/close":
            turn = wait_for(rehearsal.close_ticket())
            yield from _show(turn) if turn else [_("[No ticket is open.]")]
        case _:
            yield from _show(wait_for(rehearsal.write(line)))


def _show(turn: Turn) -> Iterator[str]:
    yield from filter(None, map(as_plain_text, turn.said))
    for effect in turn.effects:
        match effect:
            case RecordError():
                where = f"{effect.flow_id} › {effect.block_id} › {effect.phase}"  # noqa: RUF001
                yield _("[Frozen at %(where)s: %(cause)s]") % {"where": where, "cause": effect.message}
            case OpenTicket(kind="human"):
                yield _("[Handed to a person. Type /close to close the ticket.]")
            case OpenTicket(kind="ai"):
                yield _("[Handed to an AI agent. Type /close to end its stay.]")
    if turn.session is None:
        yield _("[The session has ended.]")
