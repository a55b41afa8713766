"""Swaps personal data for placeholders on its way to a provider, and back on the way home."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

import msgspec
from django.utils.crypto import salted_hmac

from flowai.engine.templates import as_json, as_text, from_json
from flowai.engine.values.brazil import read_cpf
from flowai.engine.values.text import fold

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++(?:@|%40)[\w-]++(?:\.[\w-]++)+")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"\d++(?:[\s./_\u200b\u2010-\u2015-]{1,3}\d++)*+")
_CPF_AS_PRINTED = re.compile(r"\d{3}\.\d{3}\.\d{3}[-.]\d{2}")
_CARD = re.compile(r"[2-6]\d{13,18}|4\d{12}")
_CARD_AS_PRINTED = re.compile(r"[2-6]\d{3}(?:[ .-]\d{4}){3}")
_PLACEHOLDER = re.compile(r"\[?\b(cpf|card|email)-([a-p]{6})\b\]?")
_LONGEST_CARD = 19
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class Masker:
    """The same value always gets the same placeholder within `scope`, so a model can pass it on to a tool."""

    def __init__(self, kinds: Collection[str], scope: str) -> None:
        self._kinds, self._scope = kinds, scope
        self._originals: dict[tuple[str, str], str] = {}

    @property
    def is_on(self) -> bool:
        return bool(self._kinds)

    def hide(self, text: str) -> str:
        if not self.is_on:
            return text
        # JSON's escapes would hide an address from the patterns, and a number must stay valid JSON.
        if text.lstrip()[:1] in ("{", "[", '"') and (value := from_json(text)) is not None:
            with suppress(RecursionError):
                return as_json(self._hide_in(value))
        if "email" in self._kinds:
            text = _EMAIL.sub(lambda found: self._placeholder("email", found[0], found[0].lower()), text)
        return _NUMBER.sub(lambda found: "".join(self._hide_numbers(found[0])), text)

    def restore(self, value: Any) -> Any:
        """For a tool's arguments."""
        if isinstance(value, dict):
            return {key: self.restore(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.restore(item) for item in value]
        return _PLACEHOLDER.sub(self._original, value) if isinstance(value, str) else value

    def restore_for_reading(self, text: str) -> str:
        """For people, who see no more of a card than its last digits."""

        def shown(found: re.Match[str]) -> str:
            original = self._original(found)
            return f"•••• {original[-4:]}" if found[1] == "card" and original != found[0] else original

        return _PLACEHOLDER.sub(shown, text)

    def _original(self, found: re.Match[str]) -> str:
        return self._originals.get((found[1], found[2]), found[0])

    def _hide_in(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.hide(key): self._hide_in(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._hide_in(item) for item in value]
        if isinstance(value, str | int | msgspec.Raw) and (hidden := self.hide(as_text(value))) != as_text(value):
            return hidden
        return value

    def _hide_numbers(self, text: str) -> Iterator[str]:
        """`text` is groups of digits. Any stretch of them may be a number: a card is often followed by its expiry."""
        groups, done = list(_DIGITS.finditer(text)), 0
        for index, first in enumerate(groups):
            if first.start() >= done and (found := self._number_at(text, groups[index : index + _LONGEST_CARD])):
                kind, digits, end = found
                yield text[done : first.start()] + self._placeholder(kind, text[first.start() : end], digits)
                done = end
        yield text[done:]

    def _number_at(self, text: str, groups: list[re.Match[str]]) -> tuple[str, str, int] | None:
        digits, found = "", None
        for group in groups:
            digits += fold(group[0][: _LONGEST_CARD + 1])
            if len(digits) > _LONGEST_CARD:
                break
            if kind := self._kind_of(digits, text[groups[0].start() : group.end()]):
                found = kind, digits, group.end()
                if len(digits) >= 16:
                    break
        return found

    def _kind_of(self, digits: str, written: str) -> str | None:
        """A number in its printed shape counts even with a wrong digit: the rest of it is still someone's."""
        from stdnum import luhn

        if "cpf" in self._kinds and len(digits) == 11 and (_CPF_AS_PRINTED.fullmatch(written) or read_cpf(digits)):
            return "cpf"
        is_card = _CARD.fullmatch(digits) and (_CARD_AS_PRINTED.fullmatch(written) or luhn.is_valid(digits))
        return "card" if "card" in self._kinds and is_card else None

    def _placeholder(self, kind: str, original: str, identity: str) -> str:
        # Keyed, since all CPFs can be hashed in minutes. Letters only, so that it is never taken for a number.
        digest = salted_hmac("agents.masking", f"{self._scope} {identity}", algorithm="sha256").hexdigest()
        tag = digest[:6].translate(_AS_LETTERS)
        self._originals[kind, tag] = original
        return f"[{kind}-{tag}]"
