"""Sentences that are made in one place and read in another, in a language not known when they are made."""

import gettext
from functools import cache
from pathlib import Path

_CATALOGUES = Path(__file__).parent.parent / "locale"


@cache
def _catalogue(locale: str) -> gettext.NullTranslations:
    # Any Portuguese reads better in Brazilian Portuguese than in English.
    language = "pt_BR" if locale.lower().startswith("pt") else locale.replace("-", "_")
    return gettext.translation("django", _CATALOGUES, [language], fallback=True)


class Phrase:
    """An English sentence with `%(name)s` slots. The message extractor collects each `Phrase("...")`."""

    def __init__(self, english: str, /, **slots: object) -> None:
        self.english, self.slots = english, slots

    def render(self, locale: str = "en") -> str:
        slots = {name: slot.render(locale) if isinstance(slot, Phrase) else slot for name, slot in self.slots.items()}
        return _catalogue(locale).gettext(self.english) % slots

    def __str__(self) -> str:
        return self.render()
