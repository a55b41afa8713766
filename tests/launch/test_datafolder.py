import os
from pathlib import Path

import pytest

from flowai import datafolder
from flowai.launch.folder import ensure_secret_key, supervising
from flowai.launch.terminal import LaunchError, terminal_locale


def test_reading_creates_nothing(folder):
    assert datafolder.secret_key() == ""
    assert datafolder.database_url().startswith("postgres://")
    assert datafolder.redis_url().startswith("unix:///")
    assert not folder.exists()


def test_each_variable_wins_on_its_own(folder, monkeypatch):
    monkeypatch.setenv("REDIS_URL", "redis://127.0.0.1:1")
    monkeypatch.setenv("FLOWAI_SECRET_KEY", "mine")
    monkeypatch.setenv("FLOWAI_DATA_DIR", "/srv/flowai")
    assert (datafolder.redis_url(), datafolder.secret_key()) == ("redis://127.0.0.1:1", "mine")
    assert datafolder.database_url().endswith("/srv/flowai/postgres/flowai")


def test_the_secret_key_is_made_once_and_is_private(folder):
    folder.mkdir()
    ensure_secret_key()
    key = datafolder.secret_key()
    ensure_secret_key()
    assert len(key) >= 50
    assert datafolder.secret_key() == key
    assert (folder / "secret-key").stat().st_mode & 0o777 == 0o600


def test_a_data_folder_has_one_supervisor(folder):
    with supervising(), pytest.raises(LaunchError, match="already running"), supervising():
        pass


def test_a_shortcut_lasts_as_long_as_its_supervisor(folder, monkeypatch):
    monkeypatch.setenv("FLOWAI_DATA_DIR", str(folder / "meus dados"))
    with supervising():
        link = datafolder.socket_root()
        assert link.resolve() == folder / "meus dados"
        assert link.parent.stat().st_mode & 0o777 == 0o700
    assert not link.parent.exists()


def test_a_copied_folder_does_not_follow_the_shortcut_of_the_original(folder, monkeypatch):
    monkeypatch.setenv("FLOWAI_DATA_DIR", str(folder / "the original"))
    with supervising():
        (folder / "the copy").mkdir()
        (folder / "the copy" / "shortcut").write_bytes((folder / "the original" / "shortcut").read_bytes())
        monkeypatch.setenv("FLOWAI_DATA_DIR", str(folder / "the copy"))
        assert datafolder.socket_root() == Path(os.devnull)


@pytest.mark.parametrize(
    ("variables", "locale"),
    [
        ({}, "en"),
        ({"LANG": "C.UTF-8"}, "en"),
        ({"LANG": "pt_BR.UTF-8"}, "pt-BR"),
        ({"LANG": "pt_BR.UTF-8", "LC_ALL": "POSIX"}, "en"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "pt_BR:en"}, "pt-BR"),
    ],
)
def test_the_terminals_language(variables, locale, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert terminal_locale() == locale
