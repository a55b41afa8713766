"""A top-level key of the bot file. Each app adds its own to `SECTIONS` when it is ready."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from flowai.engine.problems import Problem, duplicates
from flowai.engine.wording import Phrase
from flowai.flows.models import Router


@dataclass
class Load:
    """One bot file on its way into the database."""

    router: Router
    user: Any = None
    notes: list[Phrase] = field(default_factory=list)
    """What changed that the person loading should know about."""


class Section:
    """A section that the file has replaces the stored one. A section that it leaves out stays as it is."""

    key: str
    shape: Any
    """The type that pydantic validates the section against."""

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.shape)

    def fill(self, written: Any, environment: Mapping[str, str]) -> Iterable[Problem]:
        """Replaces `${NAME}` in place, in the fields that allow it."""
        return ()

    def check(self, written: Any, document: dict[str, Any]) -> Iterable[Problem]:
        """What shapes cannot tell. It sees the file as written, valid or not, so that all errors come at once."""
        return duplicates(written)

    def save(self, load: Load, value: Any | None) -> Iterable[Problem]:
        """`value` is None if the file leaves the section out. Any problem rolls the whole load back."""
        raise NotImplementedError

    def export(self, router: Router) -> Any:
        raise NotImplementedError

    def snapshot(self, router: Router) -> Any:
        """What workers need in order to run without PostgreSQL. It is encrypted, so it may hold secrets."""
        return self.export(router)

    def reason_to_keep(self, part: Any) -> str | None:
        """Why this section would no longer load without `part`, which is a row of any section."""
        return None


SECTIONS: dict[str, Section] = {}


def register(section: Section) -> None:
    SECTIONS[section.key] = section


def reason_to_keep(part: Any) -> str | None:
    return next(filter(None, (section.reason_to_keep(part) for section in SECTIONS.values())), None)


def fill_field(holder: dict[str, Any], name: str, environment: Mapping[str, str]) -> Iterator[Problem]:
    if isinstance(text := holder.get(name), str):
        variable = re.compile(r"\$\{(\w+)\}")
        if unset := [found for found in variable.findall(text) if not environment.get(found)]:
            yield Problem((name,), Phrase("The environment variable %(name)s is not set.", name=unset[0]))
        else:
            holder[name] = variable.sub(lambda match: environment[match[1]], text)


def no_stored_value() -> Phrase:
    return Phrase("This needs a value: there is no stored one to keep.")
