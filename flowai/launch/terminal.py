"""What the person at the terminal reads, in the terminal's language."""

import os
import sys
from contextlib import suppress

from flowai.engine.wording import Phrase


def terminal_locale() -> str:
    """A language tag such as `pt-BR`, from the variables that gettext reads, in its order."""
    chosen = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    name = chosen.split(":")[0].split(".")[0].split("@")[0]
    return "en" if name in ("", "C", "POSIX") else name.replace("_", "-")


def say(phrase: Phrase) -> None:
    with suppress(OSError):  # a closed terminal must not interrupt a shutdown
        print(phrase.render(terminal_locale()), flush=True)


def warn(phrase: Phrase) -> None:
    with suppress(OSError):
        print(phrase.render(terminal_locale()), file=sys.stderr, flush=True)


class LaunchError(Exception):
    """A reason for not starting that one line explains."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase.render(terminal_locale()))
