import pytest

from tests.console.support import Outage
from tests.support.servers import FakeServer


@pytest.fixture
def outage(site):
    with FakeServer() as api:
        yield Outage(site, api)
