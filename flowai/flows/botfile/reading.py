"""From a file's bytes to plain JSON data."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NoReturn

import yaml

from flowai.base.text import storable
from flowai.engine.problems import Path, Problem
from flowai.engine.wording import Phrase
from flowai.flows.botfile.errors import InvalidBotFile

MAX_BYTES = 10 * 2**20
MAX_VALUES = 1_000_000
MAX_DEPTH = 64

_YAML = "tag:yaml.org,2002:"


class _Loader(yaml.CSafeLoader):
    """Knows JSON's scalars only. In YAML 1.1 `no` is false, `01310` is octal, `9:30` is 570 and `1.10` is 1.1."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        _refuse_repeats([key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


for _tag, _pattern in {
    "null": r"null|Null|NULL|~|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"0|-?[1-9][0-9]{0,99}",
    "float": r"-?(0|[1-9][0-9]*)\.([0-9]*[1-9]|0)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(_YAML + _tag, re.compile(rf"(?:{_pattern})\Z"), None)


def read(data: bytes, is_json: bool) -> Any:
    if len(data) > MAX_BYTES:
        _refuse(Phrase("A bot file can have at most %(limit)s MB.", limit=MAX_BYTES // 2**20))
    try:
        document = json.loads(data, object_pairs_hook=_object) if is_json else _load_yaml(data)
    except RecursionError:
        _refuse(_too_deep())
    except UnicodeDecodeError as error:
        _refuse(Phrase("The file is not UTF-8 (byte %(position)s). Save it as UTF-8.", position=error.start))
    except (ValueError, LookupError, AttributeError) as error:  # the last two are PyYAML's, for a tag that misfits
        _refuse(
            Phrase("This is not valid %(format)s: %(problem)s", format="JSON" if is_json else "YAML", problem=error)
        )
    except yaml.YAMLError as error:
        problem = " ".join(str(error).replace('in "<byte string>",', "at").split())
        _refuse(Phrase("This is not valid %(format)s: %(problem)s", format="YAML", problem=problem))
    check_plain(document)
    # Aliases share one object, and `${NAME}` is filled in place.
    return document if is_json else json.loads(json.dumps(document))


def is_json_name(filename: str) -> bool:
    return filename.lower().endswith(".json")


def _load_yaml(data: bytes) -> Any:
    # libyaml builds nested values by recursion in C, where running out of stack kills the process, and merging
    # aliases takes as long as they expand. So both are measured before anything is built.
    opened: list[tuple[yaml.CollectionStartEvent, float]] = []
    sizes: dict[str | None, float] = {}
    values = 0.0
    for event in yaml.parse(data, _Loader):
        if opened and isinstance(event, yaml.NodeEvent):
            values += 0.5 if isinstance(opened[-1][0], yaml.MappingStartEvent) else 1  # a key and its value make one
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            start, before = opened.pop()
            sizes[start.anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
        if len(opened) > MAX_DEPTH:
            _refuse(_too_deep())
        if values > MAX_VALUES:
            _refuse(_too_large())
    return yaml.load(data, _Loader)


def check_plain(document: Any) -> None:
    """Refuses what PostgreSQL could not store, and YAML aliases that expand without end."""
    values = chars = 0
    for path, value in _walk((), document):
        if len(path) > MAX_DEPTH:
            _refuse(_too_deep())
        if isinstance(value, dict | list):
            values += len(value)
        elif isinstance(value, str):
            chars += len(value)
            if storable(value) != value:
                _refuse(Phrase("This text holds a NUL or a broken Unicode character."), tuple(map(_printable, path)))
        elif not (value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))):
            _refuse(Phrase("This is not a JSON value."), path)
        if values > MAX_VALUES or chars > MAX_BYTES:
            _refuse(_too_large())


def _walk(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    """Every value and key, one at a time, so that a huge list is refused before anything is spent on its items."""
    yield path, value
    if isinstance(value, dict):
        yield from ((path, key) for key in value)
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk((*path, key), child)


def _printable(part: str | int) -> str | int:
    return storable(part) if isinstance(part, str) else part


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        _refuse_repeats([key for key, _ in pairs])
    return found


def _refuse_repeats(keys: list[str]) -> None:
    if len(set(keys)) < len(keys):
        key = storable(Counter(keys).most_common(1)[0][0])
        _refuse(Phrase('An object has the field "%(name)s" twice, so one of them would be lost.', name=key))


def _too_large() -> Phrase:
    return Phrase("The file expands to more than %(limit)s values or 10 MB of text.", limit=MAX_VALUES)


def _too_deep() -> Phrase:
    return Phrase("The file is nested more than %(limit)s levels deep.", limit=MAX_DEPTH)


def _refuse(cause: Phrase, path: Path = ()) -> NoReturn:
    raise InvalidBotFile(Problem(path, cause)) from None
