from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _
from knox.models import AuthToken


class Command(BaseCommand):
    help = _("Prints a new API token. Only its hash is stored, so it is shown this once.")
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=username, is_active=True).first()):
            raise CommandError(_('There is no active user "%(name)s".') % {"name": username})
        self.stdout.write(AuthToken.objects.create(user)[1])
