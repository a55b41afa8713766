"""The real `flowai up`, with its Celery workers and its own stores."""

import os
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.launch.support import FLOWAI, free_port
from tests.support.site import Site
from tests.support.waiting import eventually

_NOT_INHERITED = ("DATABASE_URL", "REDIS_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL")


def _command_line(process):
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""


class Product(Site):
    def __init__(self, meta, folder, **variables):
        super().__init__(free_port(), meta)
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        ours = {"FLOWAI_DATA_DIR": str(folder / "data"), "FLOWAI_META_GRAPH_URL": meta.url}
        self.environment = inherited | ours | {"FLOWAI_HTTP_ALLOW": "127.0.0.1"} | variables

    def start(self):
        self.up = psutil.Popen([*FLOWAI, "up", "--port", str(self.port), "--no-demo"], env=self.environment)
        self.wait_until_healthy()
        self.token = self.token or self.run("token", "admin").split()[-1]

    def run(self, *arguments):
        return subprocess.check_output([*FLOWAI, *arguments], env=self.environment, text=True)

    def health(self):
        with suppress(OSError):
            return self.request("GET", "/healthz").body

    def wait_until_healthy(self):
        eventually(lambda: self.health() == {"ok": True, "down": []}, 180)

    def child(self, name):
        """The one child of `up` whose command line holds `name`."""
        (found,) = (child for child in self.up.children() if name in _command_line(child))
        return found


@contextmanager
def running_product(meta, folder, **variables):
    product = Product(meta, folder, **variables)
    try:
        product.start()
        yield product
    finally:
        product.up.terminate()
        product.up.wait(60)
