import threading

import pytest

from agents import worker
from agents.model import load_sdk
from tests.agents.provider import FakeProvider

SERVER_KEY = "sk-the-servers-own"


@pytest.fixture
def provider(stores, settings, monkeypatch):
    """Stands in for the server's own provider."""
    load_sdk()
    monkeypatch.setattr(worker, "FIRST_BACKOFF_MS", 10)
    with FakeProvider() as server:
        settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY = f"{server.url}/v1", SERVER_KEY
        settings.FLOWAI_AGENT_PAUSE_MS = 0
        yield server
    assert server.violations == []


class Gate:
    """Holds an answer back until the test lets it go."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def before(self, answer):
        def held(request):
            self.reached.set()
            self.opened.wait(20)
            return answer

        return held

    def wait(self):
        assert self.reached.wait(20)


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.opened.set()
