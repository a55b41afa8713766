import time
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group, User
from django.db.models import F
from knox.models import AuthToken

from flowai.gateways.models import Channel
from flowai.gateways.whatsapp.templates import outline
from helpdesk import timers
from helpdesk.models import Attendant, Queue, Ticket
from tests.support import bots
from tests.support.site import Site


def hours_ago(hours):
    """As the timestamp of a WhatsApp message."""
    return str(int(time.time()) - hours * 3600)


QUEUES = [{"id": "support", "name": "Support"}, {"id": "billing", "name": "Billing"}]


class Member(Site):
    """The API as one member of the team meets it."""

    def __init__(self, site, name, queues, capacity, role):
        self.user = User.objects.create_user(name.lower(), first_name=name, is_staff=True)
        self.id = self.user.pk
        self.user.groups.add(Group.objects.get(name=role))
        self.attendant = Attendant.objects.create(user=self.user, capacity=capacity)
        self.attendant.queues.set(Queue.objects.filter(key__in=queues))
        super().__init__(site.port, site.meta, AuthToken.objects.create(self.user)[1])

    def go(self, status):
        assert self.api("PUT", "/api/desk/status", {"status": status}).status == 200
        return self

    def act(self, ticket, action, **body):
        return self.api("POST", f"/api/tickets/{ticket['id']}/{action}", body)

    def mine(self):
        return [ticket["number"] for ticket in self.get("/api/desk")["mine"]]


class Office:
    def __init__(self, site):
        self.site = site

    def open(self, flow=bots.DESK, router=None, sections=None, **support):
        """Loads a bot with the queues `support`, which has these settings, and `billing`."""
        self.site.load(flow, router=router, **{"queues": [QUEUES[0] | support, QUEUES[1]]} | (sections or {}))

    def hire(self, name, queues=("support",), capacity=5, role="attendant"):
        return Member(self.site, name, queues, capacity, role)

    def caller(self, text="help", name="Bia", **fields):
        """A contact who has written, and their ticket."""
        person = self.site.person(name)
        person.greeting = person.say(text, **fields)
        return person, person.tickets()[-1]

    def reread(self, ticket):
        self.site.settle()
        return self.site.get(f"/api/tickets/{ticket['id']}")

    def trail(self, ticket):
        return [event["kind"] for event in self.site.rows(f"/api/tickets/{ticket['id']}/events")]

    def pass_minutes(self, minutes):
        times = [field.name for field in Ticket._meta.fields if field.get_internal_type() == "DateTimeField"]
        Ticket.objects.update(**{name: F(name) - timedelta(minutes=minutes) for name in times})
        timers.sweep()
        self.site.settle()


@pytest.fixture
def office(site):
    return Office(site)


@pytest.fixture
def template(office):
    """A bot with an approved template, and the template as a request names it."""
    office.open()
    channel = Channel.objects.get(type="whatsapp")
    components = [{"type": "BODY", "text": "Hi {{1}}, can we go on?"}]
    channel.templates.create(name="resume", language="en", category="UTILITY", outline=outline(components))
    return {"name": "resume", "parameters": ["Bia"]}
