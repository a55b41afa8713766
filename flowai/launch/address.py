"""The address that the web server listens on."""

import errno
import http.client
import os
import socket
from contextlib import closing
from dataclasses import dataclass

import psutil

from flowai.engine.wording import Phrase
from flowai.launch.terminal import LaunchError

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _machine_names() -> list[str]:
    """What a browser that reaches this machine directly may send as `Host`."""
    name = socket.gethostname()
    addresses = [
        entry.address.partition("%")[0]
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [name, name.partition(".")[0] + ".local", socket.getfqdn(), *addresses]


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def reachable_host(self) -> str:
        return _EVERY_INTERFACE.get(self.host, self.host)

    @property
    def url(self) -> str:
        return f"http://{_bracketed(self.reachable_host)}:{self.port}"

    def check_free(self) -> None:
        try:
            family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
            socket.create_server((self.host, self.port), family=family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                problem = Phrase("Port %(port)s is in use. Choose another with --port.", port=self.port)
            else:
                problem = Phrase(
                    "Cannot listen on %(host)s, port %(port)s: %(cause)s",
                    host=self.host,
                    port=self.port,
                    cause=(error.strerror or "").partition(" (while")[0],
                )
            raise LaunchError(problem) from error

    def allowed_hosts(self) -> list[str]:
        """Always has the host of `url`, at which we ask for /healthz and which we tell the user to open."""
        if chosen := os.environ.get("FLOWAI_ALLOWED_HOSTS"):
            return [chosen, _bracketed(self.reachable_host)]
        names = LOOPBACK_NAMES if self.host in LOOPBACK_NAMES else (*LOOPBACK_NAMES, self.host, *_machine_names())
        return list(dict.fromkeys(_bracketed(name.lower()) for name in names))

    def health_problem(self) -> str | None:
        try:
            with closing(http.client.HTTPConnection(self.reachable_host, self.port, timeout=3)) as connection:
                connection.request("GET", "/healthz")
                answer = connection.getresponse()
                body = " ".join(answer.read(300).decode(errors="replace").split())
        except (OSError, http.client.HTTPException) as error:
            return str(error)
        return None if answer.status == 200 else f"{answer.status} {body}"
