"""The embedded PostgreSQL: a cluster in the data folder, listening only on a socket inside it."""

import os
import pwd
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from flowai.datafolder import POSTGRES_FOLDER, POSTGRES_NAME, POSTGRES_PORT, data_folder
from flowai.engine.wording import Phrase
from flowai.launch.children import Child, Supervisor
from flowai.launch.folder import move_durably, open_folder
from flowai.launch.programs import Wanted, find_or_fetch
from flowai.launch.server import ServerLog
from flowai.launch.terminal import say

OLDEST_MAJOR = 14
FETCHED_MAJOR = 18
SETTINGS = {
    "listen_addresses": "",
    "port": POSTGRES_PORT,
    "unix_socket_directories": ".",  # the cluster's folder, however long its path
    "unix_socket_permissions": "0700",
    "max_connections": 200,
    "log_checkpoints": "off",
    # A failed statement and its details quote customers' messages.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
# Case-insensitive search needs a Unicode ctype. Byte order keeps indexes valid when the system's library changes.
LOCALE = ["--encoding=UTF8", "--locale=C", "--lc-ctype=" + ("en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8")]


@contextmanager
def running_postgres(supervisor: Supervisor) -> Iterator[None]:
    cluster = data_folder() / POSTGRES_FOLDER
    program = find_or_fetch(_wanted(cluster), supervisor).resolve()
    with ServerLog("PostgreSQL", cluster.with_suffix(".log")) as log:
        if not cluster.exists():
            say(Phrase("Creating the database..."))
            _create(cluster, program, supervisor, log)
        with _handed_over(cluster, _unused_uid()) as (path, options):
            server = Child(
                log.title,
                [str(program), "-D", path, *(f"--{name}={value}" for name, value in SETTINGS.items())],
                log.options | options,
                is_store=True,
                stop_signal=signal.SIGINT,  # SIGTERM would wait for every client to leave
                before_start=lambda: _remove_stale_locks(cluster),
            )
            log.start(server, supervisor, lambda: _is_ready(cluster, server))
            yield


def _wanted(cluster: Path) -> Wanted:
    major = int((cluster / "PG_VERSION").read_text()) if cluster.exists() else None
    return Wanted(
        title="PostgreSQL",
        variable="DATABASE_URL",
        names=("postgres",),
        suits=lambda found: found == major if major else found >= OLDEST_MAJOR,
        package="postgresql",
        package_major=major or FETCHED_MAJOR,
        run_as=_run_as(_unused_uid()),
    )


def _create(cluster: Path, program: Path, supervisor: Supervisor, log: ServerLog) -> None:
    """The cluster gets its name only when whole, so an interrupted attempt is simply redone."""
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    # Unlike the server, initdb insists on a user with a name.
    with _handed_over(draft, pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else 0) as (path, options):
        initdb = [str(program.with_name("initdb")), "-D", path, "-U", POSTGRES_NAME, *LOCALE]
        initdb += ["--auth-local=trust", "--auth-host=reject", "--data-checksums"]
        script = f'echo "CREATE DATABASE {POSTGRES_NAME}" | "$0" --single -D "$1" -c exit_on_error=on postgres'
        for command in (initdb, ["/bin/sh", "-c", script, str(program), path]):
            if supervisor.run(Child("initdb", command, log.options | options)):
                raise log.failure()
    move_durably(draft, cluster)


def _unused_uid() -> int:
    """No account has it. Any process of a shared one, such as `nobody`, could reach the data through /proc."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    return next(uid for uid in range(65533, 0, -1) if uid not in taken)


def _run_as(uid: int) -> dict[str, Any]:
    """PostgreSQL refuses to run as root. Anyone else runs it as themselves."""
    return {"user": uid, "group": uid, "extra_groups": []} if os.geteuid() == 0 else {}


@contextmanager
def _handed_over(cluster: Path, uid: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and `Popen` options by which a server reaches the cluster, even under a parent only root may enter."""
    if not (run_as := _run_as(uid)):
        yield str(cluster), {"cwd": "/"}
        return
    if cluster.stat().st_uid != uid:
        for _, _, files, folder in os.fwalk(cluster.resolve(), topdown=False):  # the top last, as it marks the job done
            for name in [*files, "."]:
                os.chown(name, uid, uid, dir_fd=folder, follow_symlinks=False)
    with open_folder(cluster) as folder:
        yield f"/proc/self/fd/{folder}", run_as | {"cwd": "/", "pass_fds": [folder]}


def _lock_lines(cluster: Path) -> list[str]:
    with suppress(FileNotFoundError):
        return (cluster / "postmaster.pid").read_text(errors="replace").splitlines()
    return []


def _is_ready(cluster: Path, server: Child) -> bool:
    lines = _lock_lines(cluster)
    return server.process is not None and lines[:1] == [str(server.process.pid)] and lines[-1].strip() == "ready"


def _remove_stale_locks(cluster: Path) -> None:
    """After a kill, PostgreSQL would take a zombie, or any process that got the old pid, for a running server."""
    try:
        holder = psutil.Process(int(_lock_lines(cluster)[0]))
        if (
            holder.status() != psutil.STATUS_ZOMBIE
            and holder.name().startswith("post")
            and cluster.samefile(holder.cwd())
        ):
            return
    except (psutil.AccessDenied, PermissionError):
        return  # it may be a server that someone started by hand: PostgreSQL will judge
    except (psutil.NoSuchProcess, FileNotFoundError, IndexError, ValueError):
        pass
    for name in ("postmaster.pid", f".s.PGSQL.{POSTGRES_PORT}.lock"):
        (cluster / name).unlink(missing_ok=True)
