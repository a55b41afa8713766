from django.utils.translation import gettext_lazy as _

from flowai.base.admin import AdminPage


class DeskPage(AdminPage):
    permission, title, template_name = "helpdesk.view_ticket", _("Desk"), "admin/page.html"
