import os
import sys
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from flowai.flows.botfile.section import SECTIONS
from flowai.flows.botfile.validation import validate
from flowai.flows.checks.findings import file_warnings
from flowai.flows.management.botfile_command import BotFileCommand
from flowai.flows.rehearsal.cast import cast_of_file
from flowai.flows.rehearsal.playing import Rehearsal
from flowai.flows.rehearsal.script import Script
from flowai.flows.terminal import converse


class Command(BotFileCommand):
    help = _("Talks to a bot in the terminal, with no servers.")

    def use(self, document: Any, **options: Any) -> None:
        # Channels play no part here, so their credentials need not be set.
        if isinstance(document, dict):
            self.warn(
                problem.under("secrets") for problem in SECTIONS["secrets"].fill(document.get("secrets"), os.environ)
            )
        file = validate(document)
        cast = cast_of_file(file)
        self.warn(file_warnings(file, cast))
        script = Script.model_validate({"source": "webchat", "startAt": timezone.now()})
        converse(Rehearsal(cast.with_secrets(file.sections.get("secrets", {})), script), sys.stdin, self.stdout)
