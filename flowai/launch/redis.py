"""The embedded Redis or Valkey: it syncs every write, evicts nothing, and listens only on a socket in its folder."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flowai.datafolder import REDIS_FOLDER, REDIS_SOCKET, data_folder, socket_root
from flowai.launch.children import Child, Supervisor
from flowai.launch.programs import Wanted, find_or_fetch
from flowai.launch.server import ServerLog

WANTED = Wanted(
    title="Valkey",
    variable="REDIS_URL",
    names=("valkey-server", "redis-server"),
    suits=lambda major: major >= 7,
    package="valkey-server",
    package_major=9,
)
DURABILITY = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "save": ""}
SETTINGS = DURABILITY | {
    "port": "0",
    "unixsocket": REDIS_SOCKET,  # relative to its folder, however long that path
    "unixsocketperm": "600",
    "loglevel": "warning",
    # Snapshot formats differ between Redis, Valkey and their versions. Any of them reads plain commands.
    "aof-use-rdb-preamble": "no",
}


@contextmanager
def running_redis(supervisor: Supervisor) -> Iterator[None]:
    folder = data_folder() / REDIS_FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    command = [str(find_or_fetch(WANTED, supervisor))]
    command += [word for name, value in SETTINGS.items() for word in (f"--{name}", value)]
    with ServerLog("Redis", folder.with_suffix(".log")) as log:
        log.start(Child(log.title, command, log.options | {"cwd": folder}, is_store=True), supervisor, _answers)
        yield


def _answers() -> bool:
    with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(1)
        connection.connect(str(socket_root() / REDIS_FOLDER / REDIS_SOCKET))
        connection.sendall(b"PING\r\n")
        return connection.recv(64).startswith(b"+PONG")
    return False
