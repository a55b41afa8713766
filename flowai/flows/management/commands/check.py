from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import check
from django.utils.translation import gettext as _

from flowai.flows.botfile.validation import validate
from flowai.flows.checks.findings import file_warnings
from flowai.flows.management.botfile_command import BotFileCommand
from flowai.flows.rehearsal.cast import cast_of_file
from flowai.flows.rehearsal.testing import run_tests


class Command(BotFileCommand, check.Command):
    help = _("Validates bot files and runs their tests, with no servers. With no file, checks the installation.")

    def add_arguments(self, parser: CommandParser) -> None:
        check.Command.add_arguments(self, parser)

    def handle(self, *names: Any, **options: Any) -> None:
        # Django's own arguments are app labels, which hold neither a dot nor a slash.
        if not any(not name.isidentifier() or Path(name).is_file() for name in names):
            return check.Command.handle(self, *names, **options)
        for name in names:
            super().handle(file=Path(name))

    def use(self, document: Any, **options: Any) -> None:
        file = validate(document)
        cast = cast_of_file(file)
        self.warn(file_warnings(file, cast))
        verdicts = run_tests(cast, file.sections.get("tests", []))
        for verdict in verdicts:
            self.stdout.write(f"{'✗' if verdict.failure else '✓'} {verdict.name}")
            if failure := verdict.failure:
                self.stdout.write(f"  steps[{failure.step}]: {failure.message}")
        counts = {"failed": sum(verdict.failure is not None for verdict in verdicts), "total": len(verdicts)}
        if counts["failed"]:
            raise CommandError(_("Tests that failed: %(failed)s of %(total)s.") % counts)
        self.stdout.write(_("The file is valid. Tests that passed: %(total)s.") % counts)
