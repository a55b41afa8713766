import socket

import pytest

from flowai.launch.address import Address
from tests.launch.support import flowai, free_port


def test_help_lists_the_commands_and_creates_nothing(folder):
    answer = flowai("--help")
    assert answer.returncode == 0
    assert {"up", "migrate"} <= set(answer.stdout.split())
    assert list(folder.parent.iterdir()) == []


@pytest.mark.parametrize("arguments", [["token", "admin"], ["migrate"]])
def test_a_command_without_its_stores_says_so_in_one_line(folder, arguments):
    answer = flowai(*arguments)
    assert answer.returncode == 1
    assert answer.stderr == f"PostgreSQL is not running in {folder}. Start `flowai up`, or set DATABASE_URL.\n"
    assert not folder.exists()


def test_an_unreachable_database_is_named_without_its_password(folder, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"postgres://ana:hush@127.0.0.1:{free_port()}/flowai")
    (line,) = flowai("token", "admin").stderr.splitlines()
    assert line.startswith("Cannot reach PostgreSQL at DATABASE_URL")
    assert "hush" not in line


def test_a_port_in_use_gets_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        answer = flowai("up", "--port", str(port))
    assert (answer.returncode, answer.stdout) == (1, "")
    assert answer.stderr == f"Port {port} is in use. Choose another with --port.\n"


def test_a_data_folder_that_is_a_file_gets_one_line(folder):
    folder.touch()
    (line,) = flowai("up", "--port", str(free_port())).stderr.splitlines()
    assert str(folder) in line


def test_listening_everywhere_allows_the_machines_own_names(folder):
    address = Address("::", 80)
    assert address.url == "http://[::1]:80"
    assert {"localhost", "127.0.0.1", "[::1]", socket.gethostname().lower()} <= set(address.allowed_hosts())
