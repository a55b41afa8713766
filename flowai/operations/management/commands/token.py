from typing import Any

from django.contrib.auth.models import Group, User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext as _

from flowai.operations.tokens import create_token


class Command(BaseCommand):
    help = _("Prints a new API token. Only its hash is stored, so it is shown this once.")
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--role", help=_("limit the token to what this role may do"))

    def handle(self, *args: Any, username: str, role: str | None, **options: Any) -> None:
        if not (user := User.objects.filter(username=username, is_active=True).first()):
            raise CommandError(_('There is no active user "%(name)s".') % {"name": username})
        roles = {group.name: group for group in Group.objects.order_by("name")}
        if role is not None and role not in roles:
            raise CommandError(
                _('There is no role "%(name)s". Roles: %(known)s') % {"name": role, "known": ", ".join(roles)}
            )
        self.stdout.write(create_token(user, roles.get(role or "")))
