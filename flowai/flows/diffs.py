"""What differs between two definitions of a flow, block by block."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, Literal

from flowai.engine.problems import Path
from flowai.flows.checks.written import Written
from flowai.flows.shapes import Shape


class FieldChange(Shape):
    at: list[str | int]
    before: Any
    after: Any


class BlockChange(Shape):
    id: str
    title: str
    change: Literal["added", "removed", "changed"]
    fields: list[FieldChange] = []


class Diff(Shape):
    settings: list[FieldChange]
    blocks: list[BlockChange]
    moved: int


def diff(before: Written | None, after: Written) -> Diff:
    old, new = ({block["id"]: block for block in flow.get("blocks", ())} for flow in (before or {}, after))
    blocks = []
    for id, block in (new | {id: block for id, block in old.items() if id not in new}).items():
        title = str(block.get("title") or id)
        if id not in old or id not in new:
            blocks.append(BlockChange(id=id, title=title, change="added" if id in new else "removed"))
        elif fields := list(_changes(_without(old[id], "position"), _without(block, "position"))):
            blocks.append(BlockChange(id=id, title=title, change="changed", fields=fields))
    return Diff(
        settings=list(_changes(_without(before, "blocks"), _without(after, "blocks"))) if before else [],
        blocks=blocks,
        # A block from a file has no position until the editor gives it one, and that is no move.
        moved=sum(old[id].get("position") not in (None, new[id].get("position")) for id in old.keys() & new.keys()),
    )


def _without(value: Written, key: str) -> Written:
    return {name: item for name, item in value.items() if name != key}


def _changes(before: Any, after: Any, at: Path = ()) -> Iterator[FieldChange]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and (not at or before.get("type") == after.get("type")):
        for key in before | after:
            yield from _changes(before.get(key), after.get(key), (*at, key))
    elif isinstance(before or [], list) and isinstance(after or [], list) and (before or after):
        yield from _list_changes(before or [], after or [], at)
    elif before not in (None, []) or after not in (None, []):
        yield FieldChange(at=list(at), before=before, after=after)


def _list_changes(before: list[Any], after: list[Any], at: Path) -> Iterator[FieldChange]:
    """An item that is put in the middle is one change, and not one for each item after it."""
    old_keys, new_keys = ([json.dumps(item, sort_keys=True) for item in items] for items in (before, after))
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_keys, new_keys).get_opcodes():
        for index, pair in enumerate(zip_longest(before[old_start:old_end], after[start:end]), start):
            yield from _changes(*pair, (*at, index))
