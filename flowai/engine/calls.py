"""What a run asks of the outside world, and what it gets back."""

from dataclasses import dataclass
from typing import Any

from flowai.engine.wording import Phrase


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None
    timeout_ms: int


@dataclass(frozen=True, slots=True)
class HttpResponse:
    status: int
    text: str
    retry_after: str = ""


@dataclass(frozen=True, slots=True)
class ScriptResult:
    variables: dict[str, str | list[str] | None]
    returned: Any


class CallFailed(Exception):
    """A request got no answer, or a script did not finish. The author's fault or their API's, never the server's."""

    def __init__(self, kind: str, cause: Phrase, line: int | None = None) -> None:
        super().__init__(kind, cause)
        self.kind, self.cause, self.line = kind, cause, line
