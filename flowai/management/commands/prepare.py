from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

import flowai
from agents.models import Agent
from agents.pages import missing_for
from flowai.flows import mirror
from flowai.flows.botfile import reading
from flowai.flows.botfile.loading import load
from flowai.flows.botfile.validation import validate
from flowai.flows.models import Router
from flowai.gateways.models import Channel

DEMO = Path(flowai.__file__).parent / "examples" / "shop.yaml"


def _offer_the_demo_agent_if_it_can_answer() -> None:
    """On every start, since the key and the model may be set long after the first."""
    agent = Agent.objects.filter(router="demo", key="barista").first()
    options = [{"id": "barista", "title": "Ask our AI barista"}] if agent and not missing_for(agent) else []
    demo = Router.objects.filter(id="demo", config__has_key="agentOptions").first()
    if demo and demo.config["agentOptions"] != options:
        with mirror.changing(demo.id):
            Router.objects.filter(id=demo.id).update(config=demo.config | {"agentOptions": options})


class Command(BaseCommand):
    help = _("Migrates the database. The first time, also makes the user admin and loads the demo bot.")
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-demo", action="store_true")

    def handle(self, *args: Any, no_demo: bool, **options: Any) -> None:
        # `flowai up` reads the two lines that this prints, so they are not translated.
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        if not User.objects.exists():
            password = get_random_string(16, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789")
            User.objects.create_superuser("admin", password=password)
            self.stdout.write(f"admin password: {password}")
            self.stdout.flush()
        if not no_demo and not Router.objects.exists():
            load(validate(reading.read(DEMO.read_bytes(), is_json=False)))
        _offer_the_demo_agent_if_it_can_answer()
        mirror.reconcile()
        if Channel.objects.filter(type="webchat", account="demo", is_active=True).exists():
            self.stdout.write("demo chat: /chat/demo")
