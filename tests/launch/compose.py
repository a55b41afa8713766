"""Runs the services of docker-compose.yml as plain processes. Only addresses, ports and paths are changed."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import redis
import yaml

from flowai.launch.programs import find_or_fetch
from flowai.launch.redis import WANTED
from tests.launch.support import eventually, free_port
from tests.support.site import Site

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
LASTING = [name for name, service in SERVICES.items() if "build" in service and name != "prepare"]


def filled(text, variables):
    return re.sub(r"\$\{(\w+)[^}]*\}", lambda found: variables.get(found[1], ""), text).replace("$$", "$")


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def redis_server(folder, *more):
    """Yields the URL of a Redis that has Compose's arguments, and then `more`."""
    arguments, port = [filled(word, {"REDIS_PASSWORD": "pw"}) for word in SERVICES["redis"]["command"][1:]], free_port()
    url = f"redis://default:pw@127.0.0.1:{port}/0"

    def answers():
        with suppress(redis.ConnectionError), redis.Redis.from_url(url) as client:
            return client.ping()

    folder.mkdir()
    # The test run's own Redis has already been found or fetched, so there is nothing to supervise.
    command = [find_or_fetch(WANTED, supervisor=None), *arguments, "--bind", "127.0.0.1", "--port", str(port), *more]
    with running(command, cwd=folder, stdout=subprocess.DEVNULL):
        eventually(answers)
        yield url


class Stack(Site):
    def __init__(self, meta, token, folder, files, **variables):
        super().__init__(free_port(), meta, token)
        self.folder, self.processes = folder, {}
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.variables = variables | {"PATH": path, "FLOWAI_DATA_DIR": str(folder), "FLOWAI_META_GRAPH_URL": meta.url}
        shutil.copytree(files, folder / "files")

    def local(self, words):
        return [filled(word, {}).replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port)) for word in words]

    def environment(self, name):
        declared = {key: filled(value, self.variables) for key, value in SERVICES[name]["environment"].items()}
        return declared | self.variables | {"FLOWAI_HEARTBEAT_FILE": str(self.folder / name)}

    def is_healthy(self, name):
        form, *words = self.local(SERVICES[name]["healthcheck"]["test"])
        check = subprocess.run(words, shell=form == "CMD-SHELL", env=self.environment(name), capture_output=True)
        return check.returncode == 0

    @contextmanager
    def up(self):
        subprocess.run(self.local(SERVICES["prepare"]["command"]), env=self.environment("prepare"), check=True)
        with ExitStack() as stack:
            for name in LASTING:
                command = self.local(SERVICES[name]["command"])
                self.processes[name] = stack.enter_context(running(command, env=self.environment(name)))
            for name in reversed(LASTING):
                eventually(lambda name=name: self.is_healthy(name))
            yield self
