from helpdesk.models.people import Attendant, StatusPeriod
from helpdesk.models.queues import CannedReply, DistributionRule, Queue
from helpdesk.models.tickets import ABANDONED, OPEN, Ticket, TicketEvent

__all__ = [
    "ABANDONED",
    "OPEN",
    "Attendant",
    "CannedReply",
    "DistributionRule",
    "Queue",
    "StatusPeriod",
    "Ticket",
    "TicketEvent",
]
