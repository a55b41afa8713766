"""Takes the data folder for one `up`: locks it, clears what a killed `up` left running, and writes its small files."""

import fcntl
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import psutil

from flowai import datafolder
from flowai.engine.wording import Phrase
from flowai.launch.children import Supervisor
from flowai.launch.terminal import LaunchError, say

LEFTOVER_GRACE_SECONDS = 2
LEFTOVER_DEADLINE_SECONDS = 30


def open_private(path: Path, mode: str) -> IO[bytes]:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


@contextmanager
def open_folder(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def move_durably(draft: Path, final: Path) -> None:
    draft.replace(final)
    with open_folder(final.parent) as parent:
        os.fsync(parent)


def ensure_secret_key() -> None:
    if datafolder.secret_key():
        return
    path = datafolder.data_folder() / datafolder.SECRET_KEY_FILE
    with open_private(draft := path.with_suffix(".new"), "wb") as file:
        file.write(secrets.token_urlsafe(48).encode() + b"\n")
        file.flush()
        os.fsync(file.fileno())
    move_durably(draft, path)


@contextmanager
def supervising() -> Iterator[Supervisor]:
    """The one supervisor of the data folder. Leaving the block stops its children."""
    folder = datafolder.data_folder()
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")  # it often sits in a repository, and holds secrets
    with _locked(folder), _badge(folder / "children.lock") as badge, _shortcut(folder):
        supervisor = Supervisor(badge)
        try:
            yield supervisor
        finally:
            supervisor.stop()


def _try_lock(file: IO[bytes] | int) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with open_private(folder / "up.lock", "ab") as lock:
        if os.fstat(lock.fileno()).st_uid != os.geteuid():  # root would leave files that their owner cannot use
            raise LaunchError(Phrase("%(folder)s belongs to another user. Run FlowAI as that user.", folder=folder))
        if not _try_lock(lock):
            raise LaunchError(Phrase("FlowAI is already running on the data folder %(folder)s.", folder=folder))
        yield


@contextmanager
def _badge(path: Path) -> Iterator[IO[bytes]]:
    """Children share this file's lock, so it is free only when all are gone. No pid is stored, so none goes stale."""
    with open_private(path, "a+b") as badge:
        began = time.monotonic()
        if not _try_lock(badge):
            say(Phrase("Stopping what the last run left behind..."))
        while not _try_lock(badge):
            waited = time.monotonic() - began
            if waited > LEFTOVER_DEADLINE_SECONDS:
                raise LaunchError(Phrase("A process of the last run still holds %(path)s. End it first.", path=path))
            if waited > LEFTOVER_GRACE_SECONDS:
                _kill_wearers(path)
            time.sleep(0.1)
        yield badge


def _kill_wearers(badge: Path) -> None:
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid != os.getpid() and any(f.fd == 0 and f.path == str(badge) for f in process.open_files()):
                process.kill()


@contextmanager
def _shortcut(folder: Path) -> Iterator[None]:
    if not datafolder.needs_shortcut(folder):
        yield
        return
    record, link = folder / datafolder.SHORTCUT_FILE, datafolder.socket_root()
    if not link.is_symlink():
        link = Path(tempfile.mkdtemp(prefix="flowai-", dir="/tmp"), "data")  # TMPDIR may itself be too long
        link.symlink_to(folder)
        with open_private(record, "wb") as file:
            file.write(bytes(link))
    with open_folder(link.parent) as holder:
        _try_lock(holder)  # systemd's cleaner of /tmp spares a locked folder
        try:
            yield
        finally:
            record.unlink(missing_ok=True)
            shutil.rmtree(link.parent, ignore_errors=True)
