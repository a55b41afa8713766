from django.contrib.auth.models import Group
from django.db import models
from knox.models import AuthToken


class TokenRole(models.Model):
    """Limits a token to what both its user and this role may do."""

    token = models.OneToOneField(AuthToken, models.CASCADE, primary_key=True, related_name="bound")
    # Deleting the role must not set the token free.
    role = models.ForeignKey(Group, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.role.name
