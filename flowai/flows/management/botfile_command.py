from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from flowai.base.errors import Refused
from flowai.engine.problems import Problem
from flowai.flows.botfile import reading
from flowai.flows.botfile.errors import InvalidBotFile, as_lines


class BotFileCommand(BaseCommand):
    """A command whose argument is a bot file."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=_("a bot file, in JSON or YAML"))

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                data = opened.read(reading.MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(
                _("Cannot read %(file)s: %(cause)s.") % {"file": file, "cause": error.strerror}
            ) from None
        try:
            self.use(reading.read(data, reading.is_json_name(file.name)), **options)
        except Refused as refused:
            raise CommandError(str(refused)) from None
        except InvalidBotFile as invalid:
            lines = [_("%(file)s was refused:") % {"file": file}, *as_lines(invalid.problems)]
            raise CommandError("\n  ".join(lines)) from None

    def use(self, document: Any, **options: Any) -> None:
        raise NotImplementedError

    def warn(self, warnings: Iterable[Problem]) -> None:
        for line in as_lines(warnings):
            self.stderr.write(_("Warning: %(problem)s") % {"problem": line}, self.style.WARNING)
