import os
from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext as _

from flowai.base.language import localized
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import validate
from flowai.flows.management.botfile_command import BotFileCommand


class Command(BotFileCommand):
    help = _("Loads a bot file and publishes its flows, all or nothing.")

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--override-tests", action="store_true", help=_("publish even if the bot's tests fail"))

    def use(self, document: Any, **options: Any) -> None:
        loaded = load(validate(document, os.environ), override_tests=options["override_tests"])
        self.warn(loaded.warnings)
        for note in loaded.notes:
            self.stdout.write(localized(note))
        self.stdout.write(_('Loaded the router "%(id)s".') % {"id": loaded.router.id})
