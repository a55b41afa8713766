"""API tokens. Only their hashes are stored."""

from typing import Any

from django.contrib.auth.models import Group, Permission, User
from django.db import transaction
from django.utils.translation import gettext as _
from knox.auth import TokenAuthentication
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed

from flowai.operations.models import TokenRole


@transaction.atomic
def create_token(user: User, role: Group | None = None) -> str:
    stored, token = AuthToken.objects.create(user)
    if role:
        TokenRole.objects.create(token=stored, role=role)
    return token


class RoleTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, token: bytes) -> Any:
        if not token.isalnum():
            raise AuthenticationFailed(_("Invalid token."))
        user, stored = super().authenticate_credentials(token)
        if bound := TokenRole.objects.filter(token=stored).first():
            granted = Permission.objects.filter(group=bound.role_id).values_list("content_type__app_label", "codename")
            allowed = {f"{app}.{name}" for app, name in granted} & user.get_all_permissions()
            # On this request's copy of the user only. Every check, a superuser's too, goes through `has_perm`.
            user.has_perm = lambda permission, obj=None: permission in allowed
        return user, stored
