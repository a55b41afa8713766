from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class HelpdeskConfig(AppConfig):
    name = "helpdesk"
    verbose_name = _("Helpdesk")

    def ready(self) -> None:
        import helpdesk.journal
        import helpdesk.revoking  # noqa: F401
        from flowai.base import roles
        from flowai.flows.botfile.section import register
        from helpdesk import access, botfile
        from sessions_app.access import CHAT_GRANTS

        for section in (botfile.Queues(), botfile.Rules(), botfile.CannedReplies()):
            register(section)
        CHAT_GRANTS.append(access.chats_with_visible_tickets)

        setup = [
            f"helpdesk.{action}_{model}"
            for action in ("view", "add", "change", "delete")
            for model in ("queue", "distributionrule", "cannedreply")
        ]
        roles.grant(roles.ATTENDANT, access.VIEW, access.ATTEND)
        roles.grant(roles.BUILDER, *setup)
        roles.grant(roles.SUPERVISOR, access.SUPERVISE, "helpdesk.view_ticketevent", *setup)
        roles.grant(roles.SUPERVISOR, "helpdesk.view_attendant", "helpdesk.change_attendant")
