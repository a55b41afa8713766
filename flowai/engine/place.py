from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from flowai.engine.definition import Flow

Stage = Literal["entry", "parked", "inputActions", "content", "outputActions", "outputConditions"]


@dataclass(slots=True)
class Place:
    """Where a run goes next: a block, how far into it, and at which action or content item."""

    flow: "Flow"
    block_id: str
    stage: Stage = "entry"
    index: int = 0
