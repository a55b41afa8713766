"""Users, groups and API tokens, in the theme."""

from typing import Any

import knox.admin  # noqa: F401  (registers the page that is replaced below)
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from knox.models import AuthToken
from unfold import forms
from unfold.admin import ModelAdmin

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin

admin.site.unregister([User, Group, AuthToken])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):
    form, add_form, change_password_form = forms.UserChangeForm, forms.UserCreationForm, forms.AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass


@admin.register(AuthToken)
class TokenAdmin(ReadOnlyAdmin):
    """Deleting a token revokes it."""

    list_display = fields = ["token_key", "user", "created"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("knox.delete_authtoken")


navigation.add_list("team", 80, User, "person")
navigation.add_list("team", 90, Group, "badge")
navigation.add_link("system", 10, _("API tokens"), "key", "admin:knox_authtoken_changelist", "knox.view_authtoken")
navigation.add_link("system", 20, _("API reference"), "api", "api-docs", "flows.view_router")
