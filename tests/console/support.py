from django.contrib.auth.models import Group, User
from knox.models import AuthToken

from sessions_app.console import repairs
from sessions_app.console.models import Repair
from tests.support.bots import APOLOGY, definition, question
from tests.support.waiting import eventually

KEY = "k3y/very+secret"


def shop(url, *more_actions):
    lookup = {"type": "httpCall", "id": "lookup", "url": f"{url}/orders/{{{{input}}}}?key={{{{secret.key}}}}"}
    actions = [lookup | {"saveResponseAs": "order"}, *more_actions]
    wants_person = {"conditions": [{"comparison": "equals", "values": ["person"]}], "blockId": "other"}
    return definition(
        question("ask", "Order?", "tell", {"saveInputAs": "number"}, title="Ask", outputConditions=[wants_person]),
        question("tell", "Order {{number}} is {{order.state}}", "ask", title="Order status", inputActions=actions),
        question("other", "Hello {{note}}", "ask", title="Something else"),
    )


class Outage:
    """A bot whose API answers 503 until `end` is called."""

    def __init__(self, site, api):
        self.site, self.api = site, api
        self.answer_with(503, {"error": f"down for maintenance, key {KEY}"})
        self.publish(shop(api.url))

    def publish(self, flow, **sections):
        self.site.load(flow, secrets={"key": KEY}, **sections)

    def answer_with(self, status, body):
        self.api.answer = lambda request: (status, body)

    def end(self):
        self.answer_with(200, {"state": "shipped"})

    def freeze(self, count=1, name="Bia", **message):
        people = [self.site.person(name) for _ in range(count)]
        for number, person in enumerate(people):
            person.send("hi", **message)
            person.send(str(number), **message)
        assert [person.news(2) for person in people] == [["Order?", APOLOGY]] * count
        return people

    def incidents(self, query=""):
        self.site.settle()
        return self.site.rows(f"/api/incidents?{query}")

    def start_repair(self, **body):
        which = {} if "sessionIds" in body else {"incidentId": self.incidents()[0]["id"]}
        return self.site.post("/api/repairs", {"action": "resume"} | which | body)["id"]

    def finish(self, repair_id):
        """Returns how many sessions had each outcome."""

        def is_finished():
            repairs.step(repair_id, repairs.SESSIONS_PER_STEP)
            return Repair.objects.get(id=repair_id).finished_at

        eventually(is_finished)
        self.site.settle()
        return self.site.get(f"/api/repairs/{repair_id}")["outcomes"]

    def repair(self, **body):
        return self.finish(self.start_repair(**body))


def member(role):
    """A user with that role, and their token."""
    user = User.objects.create_user(f"the-{role}", is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    return user, AuthToken.objects.create(user)[1]
