from celery import shared_task

from agents.model import load_sdk
from agents.worker import AgentWorker
from sessions_app.tasks import drain


@shared_task(name="agent.answer")
def answer() -> None:
    load_sdk()
    drain(AgentWorker)
