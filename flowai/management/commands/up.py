from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from flowai.launch import up
from flowai.launch.terminal import terminal_locale


class Command(BaseCommand):
    """Lists `up` among the commands. The command line runs it without Django, which a supervisor has no use for."""

    help = up.SUMMARY.render(terminal_locale())
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        up.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        up.up(options["host"], options["port"], options["no_demo"], options["stores_only"])
