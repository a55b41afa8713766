"""Log lines that name their session, and hold nothing that a contact wrote."""

import json
import logging
import traceback
from contextvars import ContextVar
from typing import Any

current_session: ContextVar[str] = ContextVar("current_session", default="")


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool, shows_causes: bool) -> None:
        super().__init__()
        self._as_json, self._shows_causes = as_json, shows_causes

    def format(self, record: logging.LogRecord) -> str:
        error = self.formatException(record.exc_info) if record.exc_info and record.exc_info[1] else ""
        fields = {
            "time": self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z"),
            "level": record.levelname,
            "logger": record.name,
            "sessionId": current_session.get(),
            "message": record.getMessage(),
        }
        if self._as_json:
            return json.dumps({name: text for name, text in (fields | {"error": error}).items() if text})
        return " ".join(filter(None, fields.values())) + (f"\n{error}" if error else "")

    def formatException(self, exc_info: Any) -> str:
        if self._shows_causes:
            return super().formatException(exc_info)
        # An exception's own text may quote a message or a secret, as PostgreSQL's and a parser's do.
        kind, _, frames = exc_info
        return "".join(traceback.format_tb(frames)) + f"{kind.__module__}.{kind.__qualname__}"
