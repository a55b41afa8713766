"""The path of one run, step by step. Each step is stored as a JSON list, since every run keeps one of these."""

from typing import Literal

from msgspec import Struct

from flowai.engine.session import Value

MAX_SHOWN_CHARS = 200
MAX_RESPONSE_CHARS = 65_536


class _Step(Struct, array_like=True, tag_field="step", tag=str.lower):
    pass


class Visited(_Step):
    """The run is now in this block: it has entered it, or goes on from where it stood."""

    flow_id: str
    flow_version_id: str
    block_id: str


class Answered(_Step):
    value: str
    is_accepted: bool


class Compared(_Step):
    source: str
    comparison: str
    values: list[str]
    holds: bool


class Called(_Step):
    method: str
    url: str
    status: int
    response: str


class Acted(_Step):
    phase: str
    index: int
    type: str
    outcome: Literal["done", "skipped", "failed"]
    cause: str = ""


class Left(_Step):
    by: Literal["condition", "global", "default", "exception"]
    block_id: str
    index: int | None = None


class Dismissed(_Step):
    """An agent's stay ended. Replay calls no model, so it needs what the stay left behind."""

    reason: str
    summary: str
    variables: dict[str, Value]


Step = Visited | Answered | Compared | Called | Acted | Left | Dismissed
