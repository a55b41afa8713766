"""Real conversations, read back from their traces as scripts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

import msgspec
from django.db import connection
from django.db.models import QuerySet

from flowai.base.clock import as_ms
from flowai.engine.limits import MAX_DURATION_MS
from flowai.engine.starting import Acquaintance
from flowai.flows.rehearsal.script import MAX_STEPS, Cue, Script
from sessions_app.models import RunTrace

_CALLING = ("httpCall", "callEndpoint", "executeTool")

# A conversation runs from a session's opening to the next opening in its chat. A run's messages are written just
# before its trace.
_RUNS = """
SELECT start.position, run.event, run.steps, run.created_at, message.text, message.content::text, (
    SELECT json_agg(coalesce(content, jsonb_build_object('type', 'text', 'text', text)) ORDER BY position)::text
    FROM sessions_app_message WHERE chat_id = start.chat_id AND direction = 'out' AND author_id IS NULL
    AND position > coalesce(message.position, run.previous) AND position < run.position
)
FROM sessions_app_runtrace start, LATERAL (
    SELECT * FROM (
        SELECT *, lag(position) OVER (ORDER BY position) AS previous,
            count(*) FILTER (WHERE opening <> '') OVER (ORDER BY position) AS openings
        FROM sessions_app_runtrace WHERE chat_id = start.chat_id AND position >= start.position
        ORDER BY position LIMIT %s
    ) later WHERE openings = 1
) run
LEFT JOIN sessions_app_message message ON message.id = CASE WHEN run.event = '' THEN run.event_id::uuid END
WHERE start.position = ANY(%s) ORDER BY run.position
"""


class Witnessed(NamedTuple):
    """What one step really did."""

    path: list[tuple[str, str]]
    requests: list[tuple[str, str]]
    said: list[Any]
    """As JSON values."""


@dataclass
class Recording:
    id: int
    chat_id: str
    script: Script
    steps: list[Witnessed]
    versions: dict[str, str]
    """The version that it first met of each flow."""

    @property
    def path(self) -> list[tuple[str, str]]:
        """Each flow and block that it really visited."""
        return [place for step in self.steps for place in step.path]


def openings(router_id: str) -> QuerySet[RunTrace]:
    """The first run of each conversation, newest first."""
    starts = RunTrace.objects.filter(chat__channel__router=router_id).exclude(opening="")
    # A session that began on a ticket ran no flow.
    return starts.exclude(steps="[]").order_by("-position")


def recordings(starts: QuerySet[RunTrace]) -> list[Recording]:
    rows = list(starts.values_list("position", "chat__channel__type", "opening", "created_at"))
    runs = defaultdict(list)
    with connection.cursor() as sql:
        sql.execute(_RUNS, [MAX_STEPS, [row[0] for row in rows]])
        for position, *run in sql.fetchall():
            runs[position].append(run)
    return [_recording(*row, runs[row[0]]) for row in rows]


def _recording(position: int, source: str, opening: str, started_at: datetime, runs: list[Any]) -> Recording:
    who, cues, clock = msgspec.json.decode(opening, type=Acquaintance), [], as_ms(started_at)
    witnessed, versions = [], dict[str, str]()
    for event, encoded, at, text, content, said in runs:
        steps = msgspec.json.decode(encoded)
        if not (step := _event_step(msgspec.json.decode(event), steps) if event else _message_step(text, content)):
            break
        if wait_ms := min(max(as_ms(at) - clock, 0), MAX_DURATION_MS):
            step["waitMs"] = wait_ms
            clock += wait_ms
        cues.append(Cue.model_validate(step | {"http": list(_answers(steps))}))
        path = []
        for _, flow_id, version_id, block_id in (step for step in steps if step[0] == "visited"):
            path.append((flow_id, block_id))
            versions.setdefault(flow_id, version_id)
        requests = [(step[1], step[2]) for step in steps if step[0] == "called"]
        witnessed.append(Witnessed(path, requests, msgspec.json.decode(said or "[]")))
    contact = {"id": who.contact_id, "name": who.name, "phoneNumber": who.phone}
    contact |= {"email": who.profile.email, "context": who.profile.context}  # type: ignore[dict-item]
    script = Script.model_validate({"contact": contact, "source": source, "startAt": started_at, "steps": cues})
    return Recording(position, who.chat_id, script, witnessed, versions)


def _message_step(text: str | None, content: str | None) -> dict[str, Any] | None:
    if text is None or not content:
        return None if text is None else {"say": text}
    message = msgspec.json.decode(content)
    choice = {"tap" if message.get("isTap") else "payload": message["choiceId"]} if "choiceId" in message else {}
    return {"say": text} | choice | _picked(message, "type", "details")


def _event_step(event: dict[str, Any], steps: list[Any]) -> dict[str, Any] | None:
    """None for what cannot be played again, such as a model's failure. The recording ends there."""
    target = event.get("jumpTarget") or event.get("target") or {}
    for _, reason, summary, variables in (step for step in steps if step[0] == "dismissed"):
        return {"endAgent": target | {"endReason": reason, "summary": summary, "variables": variables}}
    match event["kind"]:
        case "timerDue":
            return {"timeout": True}
        case "humanSessionEnded":
            return {"closeTicket": target | _picked(event, "ticket", "survey")}
        case "unfreeze":
            return {"resume": target | _picked(event, "variables")}
        case "redirect":
            return {"redirect": target | _picked(event, "executeOnEntry")}
        case "editVariables":
            return {"setVariables": event["variables"]}
        case "contactEdited":
            return {"editContact": _picked(event["change"], "name", "email", "context")}
    return None


def _answers(steps: list[Any]) -> Iterator[dict[str, Any]]:
    """In order and without their URLs, which may have held a random number or the very millisecond."""
    was_answered = False
    for step in steps:
        match step:
            case ["called", _, _, status, response]:
                yield {"status": status, "body": response}
            case ["acted", _, _, kind, "failed", cause] if kind in _CALLING and not was_answered:
                yield {"error": cause}
        was_answered = step[0] == "called"


def _picked(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: fields[name] for name in names if name in fields}
