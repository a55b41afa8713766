import asyncio
import os
import sys
from typing import Any

from django.utils.translation import gettext as _

from flowai.flows.botfile.section import SECTIONS
from flowai.flows.botfile.validation import validate
from flowai.flows.management.botfile_command import BotFileCommand
from flowai.flows.rehearsal import Rehearsal
from flowai.flows.terminal import converse


class Command(BotFileCommand):
    help = _("Talks to a bot in the terminal, with no servers.")

    def use(self, document: Any) -> None:
        # Channels play no part here, so their credentials need not be set.
        if isinstance(document, dict):
            self.warn(
                problem.under("secrets") for problem in SECTIONS["secrets"].fill(document.get("secrets"), os.environ)
            )
        file = validate(document)
        self.warn(file.warnings({"queues": [{"id": "default"}]} | document))
        with asyncio.Runner() as runner:
            rehearsal = Rehearsal(file)
            try:
                converse(rehearsal, runner.run, sys.stdin, self.stdout)
            finally:
                runner.run(rehearsal.services.aclose())
