"""Reading flows as they are written, valid or not, so that one half-made block does not hide every warning."""

from collections.abc import Iterator
from typing import Any

from flowai.engine.problems import Path, objects_in

Written = dict[str, Any]


def actions_in(flow: Written, type: str) -> Iterator[tuple[Path, Written]]:
    for index, block in objects_in(flow.get("blocks")):
        for phase in ("inputActions", "outputActions"):
            for position, action in objects_in(block.get(phase)):
                if action.get("type") == type:
                    yield ("blocks", index, phase, position), action


def block_ids(flow: Written) -> set[str]:
    return {str(block.get("id")) for _, block in objects_in(flow.get("blocks"))}


def texts_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(child, (*path, key))
