"""What the two embedded servers share: a log file, and a start that either succeeds or says why not."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Self

from flowai.engine.wording import Phrase
from flowai.launch.children import Child, Supervisor
from flowai.launch.folder import open_private
from flowai.launch.programs import SERVER_ENVIRONMENT
from flowai.launch.terminal import LaunchError, say


class ServerLog:
    def __init__(self, title: str, path: Path) -> None:
        self.title, self.path = title, path
        self._file = open_private(path, "a+b")
        self._start = self._file.tell()
        self.options = {"stdout": self._file, "stderr": self._file, "env": SERVER_ENVIRONMENT, "umask": 0o077}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def start(self, server: Child, supervisor: Supervisor, is_ready: Callable[[], bool]) -> None:
        """There is no deadline: recovering a large store takes as long as it takes."""
        say(Phrase("Starting %(server)s...", server=self.title))
        supervisor.start(server)
        supervisor.wait_until(lambda: server.crashes > 1 or is_ready())
        if not is_ready():
            raise self.failure()

    def failure(self) -> LaunchError:
        self._file.seek(self._start)
        lines = self._file.read().decode(errors="replace").strip().splitlines() or [""]
        causes = [line for line in lines if re.search("FATAL|PANIC|error:", line)] or lines
        return LaunchError(
            Phrase(
                "%(server)s did not start: %(cause)s (see %(log)s)", server=self.title, cause=causes[-1], log=self.path
            )
        )
