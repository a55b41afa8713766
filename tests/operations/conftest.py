import pytest

from tests.agents.conftest import gate, provider  # noqa: F401
from tests.support.servers import FakeServer


@pytest.fixture
def hook():
    with FakeServer() as server:
        yield server


@pytest.fixture
def storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path
