from typing import Any

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also collects the engine's `Phrase`s, and keeps the catalogues free of what changes with every edit."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Phrase"]
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
    msgattrib_options = [*makemessages.Command.msgattrib_options, "--sort-output"]

    def handle(self, *args: Any, **options: Any) -> None:
        ignored = [*options["ignore_patterns"], "tests", "benchmarks", "docs"]
        super().handle(
            *args, **options | {"ignore_patterns": ignored, "no_location": True, "no_obsolete": True, "no_wrap": True}
        )
