from typing import Any

import knox.admin  # noqa: F401  (registers the page that is replaced below)
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from knox.models import AuthToken

import flowai.operations.privacy.admin  # noqa: F401
from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin

admin.site.unregister(AuthToken)


@admin.register(AuthToken)
class TokenAdmin(ReadOnlyAdmin):
    """Deleting a token revokes it."""

    list_display = fields = ["beginning", "user", "role", "created_at"]
    list_select_related = ["user", "bound__role"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("knox.delete_authtoken")

    @admin.display(description=_("token"))
    def beginning(self, token: AuthToken) -> str:
        return f"{token.token_key[:8]}…"

    @admin.display(description=_("limited to the role"))
    def role(self, token: AuthToken) -> Any:
        return getattr(token, "bound", None)

    @admin.display(description=_("created at"))
    def created_at(self, token: AuthToken) -> Any:
        return token.created


navigation.add_link("system", 10, _("API tokens"), "key", "admin:knox_authtoken_changelist", "knox.view_authtoken")
