from django.utils.translation import gettext_lazy as _

from flowai.base import navigation
from helpdesk.access import VIEW
from helpdesk.admin import people, queues, tickets  # noqa: F401
from helpdesk.models import Attendant, CannedReply, DistributionRule, Queue, Ticket, TicketEvent
from helpdesk.pages import home_panel

navigation.add_panel(25, VIEW, home_panel)
navigation.add_link("work", 10, _("Desk"), "support_agent", "desk", VIEW)
navigation.add_list("conversations", 10, Ticket, "confirmation_number")
navigation.add_list("team", 5, Attendant, "group")
navigation.add_list("team", 10, Queue, "inbox")
navigation.add_list("team", 20, DistributionRule, "alt_route")
navigation.add_list("team", 30, CannedReply, "quickreply")
navigation.add_list("team", 40, TicketEvent, "history_edu")
