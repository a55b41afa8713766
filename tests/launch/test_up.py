"""The real `flowai up`, as a process."""

import re
import socket
import subprocess
import urllib.request

import psutil
import pytest
from django.contrib.auth.hashers import check_password

from flowai.launch.address import Address
from tests.launch.support import FLOWAI, eventually, flowai, free_port, is_gone, kill, sql

pytestmark = pytest.mark.usefixtures("folder")


class Up:
    def __init__(self, log):
        self.address, self.log, self.process = Address("127.0.0.1", free_port()), log, None

    def start(self, *arguments, until="is ready"):
        with self.log.open("w") as log:
            command = [*FLOWAI, "up", "--port", str(self.address.port), *arguments]
            self.process = psutil.Popen(command, stdout=log, stderr=subprocess.STDOUT)
        eventually(lambda: until in self.output or self.process.poll() is not None)
        assert until in self.output

    @property
    def output(self):
        return self.log.read_text()

    def is_healthy(self):
        return self.address.health_problem() is None

    def stop(self):
        family = self.process.children(recursive=True)
        self.process.terminate()
        assert self.process.wait(40) == 0
        eventually(lambda: all(map(is_gone, family)), 5)


@pytest.fixture
def up(tmp_path):
    yield (up := Up(tmp_path / "up.log"))
    if up.process and up.process.poll() is None:
        up.stop()


def password_in(output):
    return re.search(r"admin, password (\S+)", output)[1]


def test_it_serves_the_demo_and_outlives_every_kind_of_kill(up):
    up.start(until="Demo chat")
    (stored,) = sql("SELECT password FROM auth_user WHERE username = 'admin'")
    assert check_password(password_in(up.output), stored)
    with urllib.request.urlopen(re.search(r"Demo chat: +(\S+)", up.output)[1]) as page:
        assert page.status == 200
    assert "already running" in flowai("up", "--port", str(free_port())).stderr

    kill(killed := up.process.children(recursive=True))
    eventually(lambda: all(map(is_gone, killed)))
    eventually(up.is_healthy)

    orphans = up.process.children()
    up.process.kill()
    up.process.wait()
    up.start()
    assert all(map(is_gone, orphans))

    kill([up.process, *up.process.children(recursive=True)])
    up.process.wait()
    up.start()
    assert flowai("token", "admin").returncode == 0
    assert sql("SELECT password FROM auth_user WHERE username = 'admin'") == (stored,)
    up.stop()
    assert "password" not in up.output
    assert "Traceback" not in up.output


def test_a_start_that_fails_does_not_lose_the_password(up, monkeypatch):
    monkeypatch.setenv("FLOWAI_ALLOWED_HOSTS", "chat.shop.example")  # `up` must still reach /healthz
    up.start("--no-demo", until="Creating the database")
    with socket.socket() as squatter:
        squatter.bind((up.address.host, up.address.port))  # after `up` found it free
        assert up.process.wait(120) == 1
    assert "web keeps failing" in up.output
    password = password_in(up.output)

    up.start("--no-demo")
    up.stop()
    assert password_in(up.output) == password
    assert "Demo chat" not in up.output
