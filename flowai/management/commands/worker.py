import os
import socket
import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.utils.translation import gettext as _

from flowai.celery import app
from sessions_app.store.workers import answer_roll_calls

# The other queues' tasks each run an event loop, on which thousands of sessions can wait at once.
_THREADS = {"helpdesk": 4}


class Command(BaseCommand):
    help = _("Runs a Celery worker for one queue.")
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=settings.FLOWAI_QUEUES)

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        # Celery's warning about root is five lines for each worker, and it is about pickled tasks, which we refuse.
        warnings.simplefilter("ignore", SecurityWarning)
        answer_roll_calls(queue)
        app.Worker(
            hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
            queues=[queue],
            pool_cls="threads" if queue in _THREADS else "solo",
            concurrency=_THREADS.get(queue, 1),
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
