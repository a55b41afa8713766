from django.contrib import admin
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from flowai.base.admin import ReadOnlyAdmin, as_code
from sessions_app.console.alert_admin import AlertAdmin, AlertRecipientsAdmin
from sessions_app.console.models import Alert, AlertRecipients, SessionChange


@admin.register(SessionChange)
class SessionChangeAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "username", "action", "session_id"]
    list_filter = ["action"]
    fields = ["created_at", "username", "action", "session_id", "state_before", "state_after"]
    search_fields = ["session_id__exact", "username__exact"]
    ordering = ["-id"]

    @admin.display(description=_("before"))
    def state_before(self, change: SessionChange) -> str:
        return as_code(change.before)

    @admin.display(description=_("after"))
    def state_after(self, change: SessionChange) -> str:
        return as_code(change.after)


admin.site.register(Alert, AlertAdmin)
admin.site.register(AlertRecipients, AlertRecipientsAdmin)


def incidents_panel(request: HttpRequest) -> str:
    return render_to_string("console/panel.html")


navigation.add_panel(10, "sessions_app.view_session", incidents_panel)
navigation.add_link("work", 30, _("Incidents"), "ac_unit", "incidents", "sessions_app.view_session")
navigation.add_link("work", 35, _("Live sessions"), "sensors", "live-sessions", "sessions_app.view_session")
navigation.add_list("bots", 80, AlertRecipients, "notifications")
navigation.add_list("system", 40, SessionChange, "manage_history")
navigation.add_list("system", 45, Alert, "outgoing_mail")
