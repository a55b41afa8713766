"""Where the stores and the secret key are: in the environment, else in the data folder. This module only reads."""

import os
import re
from contextlib import suppress
from pathlib import Path

SECRET_KEY_FILE = "secret-key"
SHORTCUT_FILE = "shortcut"
POSTGRES_FOLDER = "postgres"
POSTGRES_PORT = 5432
POSTGRES_NAME = "flowai"  # both the role and the database
REDIS_FOLDER = "redis"
REDIS_SOCKET = "redis.sock"


def data_folder() -> Path:
    return Path(os.environ.get("FLOWAI_DATA_DIR") or ".flowai").expanduser().resolve()


def database_url() -> str:
    return os.environ.get("DATABASE_URL") or (
        f"postgres://{POSTGRES_NAME}@:{POSTGRES_PORT}/{socket_root() / POSTGRES_FOLDER}/{POSTGRES_NAME}"
    )


def redis_url() -> str:
    return os.environ.get("REDIS_URL") or f"unix://{socket_root() / REDIS_FOLDER / REDIS_SOCKET}"


def secret_key() -> str:
    if key := os.environ.get("FLOWAI_SECRET_KEY"):
        return key
    try:
        return (data_folder() / SECRET_KEY_FILE).read_text().strip()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return ""


def needs_shortcut(folder: Path) -> bool:
    """A socket's whole path may have 103 bytes on macOS, and clients disagree on how a URL escapes one."""
    return not re.fullmatch(r"[A-Za-z0-9_./-]{1,75}", str(folder))


def socket_root() -> Path:
    """The path by which clients reach the data folder's sockets: its own, or the short link that `up` made to it."""
    folder = data_folder()
    if not needs_shortcut(folder):
        return folder
    with suppress(OSError):
        record = folder / SHORTCUT_FILE
        link = Path(record.read_text())
        # The link is in /tmp, where another user could take its name after a reboot.
        if link.parent.lstat().st_uid == record.stat().st_uid and link.readlink() == folder:
            return link
    return Path(os.devnull)  # well formed in a URL, and nothing can listen under it
