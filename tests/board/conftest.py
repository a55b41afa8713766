from datetime import datetime, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from flowai.flows.models import Router
from flowai.gateways.models import Channel
from helpdesk.models import Attendant, Queue, Ticket
from sessions_app.models import Chat, Contact

ZONE = ZoneInfo("America/Sao_Paulo")


def at(text):
    """A moment of 2025 in São Paulo, as "03-10 09:00"."""
    return datetime.fromisoformat(f"2025-{text}").replace(tzinfo=ZONE)


class Books:
    """A history written row by row, and the reports on it as a supervisor gets them."""

    def __init__(self):
        self.router = Router.objects.create(id="shop", name="Shop", timezone=ZONE.key)
        self.channel = Channel.objects.create(router=self.router, type="webchat", account="site")
        self.support, self.billing = (
            Queue.objects.create(router=self.router, key=name.lower(), name=name) for name in ("Support", "Billing")
        )
        self.ana, self.caio = self.hire("Ana", self.support), self.hire("Caio", self.billing)
        self.client = self.sign_in("supervisor")

    def sign_in(self, role):
        user = User.objects.create(username=role, is_staff=True)
        user.groups.add(Group.objects.get(name=role))
        client = Client()
        client.force_login(user)
        client.user = user
        return client

    def hire(self, name, *queues):
        user = User.objects.create(username=name.lower(), first_name=name, is_staff=True)
        Attendant.objects.create(user=user).queues.set(queues)
        return user

    def chat(self, name="Bia"):
        contact = Contact.objects.create(id=uuid4(), router=self.router, name=name, created_at=at("01-01 00:00"))
        return Chat.objects.create(id=uuid4(), contact=contact, channel=self.channel)

    def ticket(self, opened, name="Bia", **fields):
        """A number given for a field whose name ends in `_at` is seconds after the opening."""
        for key, value in fields.items():
            if key.endswith("_at") and isinstance(value, int):
                fields[key] = at(opened) + timedelta(seconds=value)
        status = "closed" if "closed_at" in fields else "assigned" if "assignee" in fields else "waiting"
        usual = {"kind": "human", "router": self.router, "queue": self.support, "status": status}
        return Ticket.objects.create(id=uuid4(), chat=self.chat(name), opened_at=at(opened), **usual | fields)

    def ask(self, name, headers=None, **query):
        usual = {"routerId": "shop", "start": "2025-03-10", "end": "2025-03-12"}
        return self.client.get(f"/api/reports/{name}", usual | query, headers=headers)

    def report(self, name, **query):
        answer = self.ask(name, **query)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def column(self, name, figure, **query):
        return {row["label"]: row[figure] for row in self.report(name, **query)["results"]}


@pytest.fixture
def books(stores):
    return Books()
