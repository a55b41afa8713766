import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from flowai.flows.botfile.exporting import export
from flowai.flows.models import Router


class Command(BaseCommand):
    help = _("Prints a router's bot file, without secret values.")
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("router", help=_("the router's id"))

    def handle(self, *args: Any, router: str, **options: Any) -> None:
        if not (found := Router.objects.filter(id=router).first()):
            known = ", ".join(Router.objects.values_list("id", flat=True)[:20]) or "-"
            raise CommandError(_('There is no router "%(id)s". Routers: %(known)s') % {"id": router, "known": known})
        self.stdout.write(json.dumps(export(found), indent=2, ensure_ascii=False))
