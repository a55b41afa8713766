from typing import Any

from django.apps import apps
from django.core.management.base import BaseCommand
from django.db import transaction
from django.utils.translation import gettext as _

from flowai.base.encryption import EncryptedField
from flowai.flows.mirror import changing
from flowai.flows.models import Router


class Command(BaseCommand):
    help = _("Encrypts every stored secret with the current key, so that FLOWAI_OLD_SECRET_KEYS can be unset.")
    requires_system_checks: list[str] = []

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        count = 0
        for model in apps.get_models():
            if names := [field.name for field in model._meta.fields if isinstance(field, EncryptedField)]:
                for row in model._base_manager.select_for_update(no_key=True):
                    model._base_manager.filter(pk=row.pk).update(**{name: getattr(row, name) for name in names})
                    count += 1
        for router_id in Router.objects.values_list("id", flat=True):
            with changing(router_id):
                pass  # its copy in Redis is encrypted too
        self.stdout.write(_("Rows encrypted with the current key: %(count)s") % {"count": count})
