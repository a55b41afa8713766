from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin
from flowai.operations.models import PrivacyRequest, Retention
from flowai.operations.privacy.botfile import RetentionSpec
from sessions_app.admin import ContactAdmin
from sessions_app.console.alert_admin import RouterSettingsAdmin
from sessions_app.models import Contact

admin.site.unregister(Contact)
admin.site.register(Contact, ContactAdmin, change_form_outer_before_template="operations/contact_tools.html")


@admin.register(PrivacyRequest)
class PrivacyRequestAdmin(ReadOnlyAdmin):
    list_display = fields = ["created_at", "kind", "username", "router_id", "contact_id", "finished_at"]
    list_filter = ["kind"]
    search_fields = ["contact_id"]
    ordering = ["-id"]


@admin.register(Retention)
class RetentionAdmin(RouterSettingsAdmin):
    list_display = ["router", *RetentionSpec.model_fields]
    description = _("Leave a field empty to keep for ever. A chat with an open ticket or a live session is left alone.")
    fieldsets = [
        (None, {"fields": ["router"]}),
        (_("Days to keep"), {"fields": list(RetentionSpec.model_fields), "description": description}),
    ]


navigation.add_list("bots", 85, Retention, "auto_delete")
navigation.add_list("system", 42, PrivacyRequest, "shield_person")
