import pytest

from sessions_app.console.models import Alert, AlertRecipients
from sessions_app.pipeline import delivery, downloads


@pytest.fixture(autouse=True)
def quick_retries_and_own_files(settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "files"
    for module in (delivery, downloads):
        monkeypatch.setattr(module, "FIRST_BACKOFF_MS", 5)


@pytest.fixture
def alerts(stores):
    """Call it once the bot is loaded. It gives a function that lists the alerts so far."""

    def listen():
        AlertRecipients.objects.create(router_id="shop", emails=["ops@example.com"])
        return lambda: list(Alert.objects.order_by("id").values_list("kind", flat=True))

    return listen
