import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A data folder that does not exist yet, in an environment that names no store."""
    for variable in ("DATABASE_URL", "REDIS_URL", "FLOWAI_SECRET_KEY", "FLOWAI_ALLOWED_HOSTS", "LANGUAGE", "LC_ALL"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LC_MESSAGES", "C")
    monkeypatch.setenv("FLOWAI_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return (tmp_path / "data").resolve()
