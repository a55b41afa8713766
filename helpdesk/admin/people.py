"""One page makes an attendant: the user, the role, the queues and the capacity."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import password_validation
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold import widgets
from unfold.admin import ModelAdmin

from flowai.base import roles
from helpdesk.admin.fields import QueuesField
from helpdesk.assignment import open_count
from helpdesk.attendants import spread_the_news
from helpdesk.models import Attendant, Queue
from sessions_app.access import SEE_ALL

_ROLES = {roles.ATTENDANT: _("Attendant"), roles.SUPERVISOR: _("Supervisor")}
_ADMINISTER_USERS = ["auth.add_user", "auth.change_user"]


class AttendantForm(forms.ModelForm[Attendant]):
    queues = QueuesField(
        Queue.objects.select_related("router").order_by("-is_active", "router", "name"),
        label=_("Queues"),
        required=False,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )


class RoleForm(AttendantForm):
    role = forms.ChoiceField(
        label=_("Role"), choices=_ROLES, initial=roles.ATTENDANT, widget=widgets.UnfoldAdminSelectWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and self.instance.user.groups.filter(name=roles.SUPERVISOR).exists():
            self.initial["role"] = roles.SUPERVISOR

    def save_user(self) -> User:
        return self.instance.user


class NewAttendantForm(RoleForm):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[User.username_validator],
        help_text=_("A new one, or that of someone who already signs in."),
        widget=widgets.UnfoldAdminTextInputWidget({"autocomplete": "off"}),
    )
    name = forms.CharField(label=_("Name"), max_length=150, required=False, widget=widgets.UnfoldAdminTextInputWidget)
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        help_text=_("For a new user only."),
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        username, password = User.normalize_username(self.cleaned_data["username"]), self.cleaned_data["password"]
        self._user = user = User.objects.filter(username__iexact=username).first() or User(username=username)
        if Attendant.objects.filter(user=user.pk).exists():
            self.add_error("username", _("This user is already an attendant."))
        elif user.pk and password:
            self.add_error("password", _("This user already exists. Leave the password blank to make them one."))
        elif not user.pk:
            try:
                password_validation.validate_password(password, user)
            except forms.ValidationError as error:
                self.add_error("password", error)

    def save_user(self) -> User:
        user = self._user
        if not user.pk:
            user.set_password(self.cleaned_data["password"])
        if self.cleaned_data["name"]:
            user.first_name, _space, user.last_name = self.cleaned_data["name"].partition(" ")
        user.is_staff = True
        user.save()
        return user


@admin.register(Attendant)
class AttendantAdmin(ModelAdmin):
    list_display = ["name", "status", "queue_names", "open_tickets", "capacity"]
    list_filter = ["status", "queues"]
    search_fields = ["user__username", "user__first_name", "user__last_name"]
    ordering = ["user__first_name", "user__username"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Attendant]:
        attendants = super().get_queryset(request).select_related("user").prefetch_related("queues")
        return attendants.annotate(load=open_count("user_id"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and request.user.has_perms(_ADMINISTER_USERS)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Joining a queue opens its tickets, so it takes someone who sees them all anyway."""
        is_trusted = request.user.has_perm(SEE_ALL) or request.user.has_perms(_ADMINISTER_USERS)
        return is_trusted and super().has_change_permission(request, obj)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        identity = ["user"] if obj else ["username", "name", "password"]
        return [*identity, *(["role"] if request.user.has_perms(_ADMINISTER_USERS) else []), "queues", "capacity"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """Someone who is in no queue gets no ticket. Where there is a choice, it is the administrator's."""
        queues = list(Queue.objects.filter(is_active=True)[:2])
        return {"queues": queues if len(queues) == 1 else []}

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["user"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        may_give_roles = request.user.has_perms(_ADMINISTER_USERS)
        form = (RoleForm if obj else NewAttendantForm) if may_give_roles else AttendantForm
        return super().get_form(request, obj, change, **kwargs | {"form": form})

    def save_model(self, request: HttpRequest, obj: Attendant, form: Any, change: bool) -> None:
        if isinstance(form, RoleForm):
            obj.user, role = form.save_user(), form.cleaned_data["role"]
            obj.user.groups.add(Group.objects.get_or_create(name=role)[0])
            obj.user.groups.remove(*Group.objects.filter(name__in=_ROLES.keys() - {role}))
        # Not the status, which its owner may have changed meanwhile.
        obj.save(update_fields=["capacity"] if change else None)
        spread_the_news(obj.pk)

    @admin.display(description=_("name"))
    def name(self, attendant: Attendant) -> str:
        return str(attendant)

    @admin.display(description=_("queues"))
    def queue_names(self, attendant: Attendant) -> str:
        return ", ".join(queue.name for queue in attendant.queues.all())

    @admin.display(description=_("open tickets"), ordering="load")
    def open_tickets(self, attendant: Any) -> int:
        return attendant.load
