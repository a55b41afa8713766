"""Users and groups, in the theme."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _
from unfold import forms
from unfold.admin import ModelAdmin

from flowai.base import navigation

admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, ModelAdmin):
    form, add_form, change_password_form = forms.UserChangeForm, forms.UserCreationForm, forms.AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    pass


navigation.add_list("team", 80, User, "person")
navigation.add_list("team", 90, Group, "badge")
navigation.add_link("system", 20, _("API reference"), "api", "api-docs", "flows.view_router")
