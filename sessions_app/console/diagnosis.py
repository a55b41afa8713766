"""All that the console shows of one session. It outlives the session: the history stays."""

from typing import Any

import msgspec
from django.http import Http404
from django.utils.translation import gettext as _

from flowai.base.text import storable
from flowai.engine.bot import Bot
from flowai.engine.trace import Step
from sessions_app.console import freezes
from sessions_app.console.bots import current_bot, place_names
from sessions_app.console.models import Freeze, SessionChange
from sessions_app.console.redaction import redacted, shown_session
from sessions_app.console.traces import action_at, by_block, decode_steps
from sessions_app.descriptions import label_of, lines_of
from sessions_app.models import Chat, Message, RunTrace, SessionRuntimeError
from sessions_app.store.sessions import get_session

_MESSAGES, _EARLIER = 100, 20


def diagnose(session_id: str) -> dict[str, Any]:
    session = get_session(session_id)
    chats = Chat.objects.select_related("contact", "channel").order_by("-id")
    chat = (chats.filter(id=session.chat_id) if session else chats.filter(session_id=storable(session_id))).first()
    if not chat:
        raise Http404(_("There is no such session. It may have ended or expired."))
    bot = current_bot(chat.channel.router_id)
    stays = freezes.with_obstacle(Freeze.objects.filter(chat=chat)).select_related("error").order_by("-error_id")
    frozen_id = session and session.frozen_by_error and session.frozen_by_error.id
    recent = list(stays[:_EARLIER])
    current = next((stay for stay in recent if str(stay.error_id) == frozen_id), None)
    last_run = None if current else RunTrace.objects.filter(chat=chat).order_by("-position").first()
    return {
        "sessionId": session.contact_identity if session else session_id,
        "routerId": bot.router.id,
        "contact": bot.redact(str(chat.contact)),
        "phone": chat.contact.phone,
        "channel": str(chat.channel),
        "session": session and shown_session(session, bot),
        "place": session and place_names(session.flow_version_id, session.flow_id, session.current_block_id or ""),
        "redirectStack": [
            place_names(point.flow_version_id, point.flow_id, point.block_id)
            for point in (reversed(session.redirect_history) if session else ())
        ],
        "error": current and describe_error(bot, current.error) | {"incidentId": current.incident_id},
        "obstacle": current.obstacle if current else "",
        "trace": by_block(
            msgspec.convert(current.error.steps, list[Step])
            if current
            else decode_steps(last_run.steps if last_run else "[]")
        ),
        "messages": _conversation(bot, chat),
        "earlierErrors": [
            {"message": s.error.message, "occurredAt": s.started_at, "outcome": s.outcome, "incidentId": s.incident_id}
            for s in recent
            if s is not current
        ],
        "changes": [
            {"username": c.username, "action": c.get_action_display(), "createdAt": c.created_at}
            | {"before": c.before, "after": c.after}
            for c in SessionChange.objects.filter(chat=chat).order_by("-id")[:_EARLIER]
        ],
    }


def describe_error(bot: Bot, error: SessionRuntimeError) -> dict[str, Any]:
    action = action_at(error.flow_version_id, error.block_id, error.phase, error.action_index)
    tool = bot.tools.get(getattr(action, "tool_id", ""))
    script = tool or action
    request = bot.endpoints.get(getattr(script, "endpoint_id", None) or "") or action
    details = {
        "message": error.message,
        "actionName": action and (action.title or action.id),
        "source": getattr(script, "source", None),
        # As it is written, and without its headers, into which an author may have pasted a key.
        "request": f"{request.method} {request.url}" if hasattr(request, "url") else None,
        "httpResponse": error.http_response,
    }
    return (
        {"id": error.id, "flowId": error.flow_id, "blockId": error.block_id, "phase": error.phase, "kind": error.kind}
        | {"actionType": error.action_type, "line": error.line, "httpStatus": error.http_status}
        | {"occurredAt": error.occurred_at, "sessionId": error.session_id}
        | {"isFlowChanged": bot.flow_versions.get(error.flow_id) != str(error.flow_version_id)}
        | place_names(error.flow_version_id, error.flow_id, error.block_id)
        | redacted(bot, details)
    )


def _conversation(bot: Bot, chat: Chat) -> list[dict[str, Any]]:
    latest = Message.objects.filter(chat=chat).select_related("author").order_by("-position")[:_MESSAGES]
    return [
        {
            "direction": message.direction,
            "label": label_of(message),
            "text": bot.redact("\n".join(filter(None, [message.text, *lines_of(message)]))),
            "status": message.get_status_display(),
            "author": message.author and message.author.get_username(),
            "createdAt": message.created_at,
        }
        for message in reversed(latest)
    ]
