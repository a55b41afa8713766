"""Finds a server's program on this machine, or fetches it from conda-forge once."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flowai import datafolder
from flowai.engine.wording import Phrase
from flowai.launch.children import Child, Supervisor
from flowai.launch.terminal import LaunchError, say

# Distributions keep PostgreSQL's server off the PATH.
USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/libexec/postgresql*",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
)
# The caller's PGPORT, PGDATA or locale must not reach a server, nor its secrets.
SERVER_ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}


@dataclass(frozen=True)
class Wanted:
    title: str
    variable: str  # the one that makes this server unnecessary
    names: tuple[str, ...]
    suits: Callable[[int], bool]  # given the major version
    package: str
    package_major: int
    run_as: dict[str, Any] = field(default_factory=dict)  # for `subprocess.Popen`


def find_or_fetch(wanted: Wanted, supervisor: Supervisor) -> Path:
    for program in _installed(wanted.names):
        if _works(program, wanted):
            return program
    prefix = _downloads() / f"{wanted.package}-{wanted.package_major}"
    program = prefix / "bin" / wanted.names[0]
    if not completion_mark(prefix).exists():
        say(Phrase("Downloading %(server)s from conda-forge, once...", server=wanted.title))
        command = python_command("flowai.launch.fetch", f"{wanted.package} {wanted.package_major}.*", str(prefix))
        supervisor.run(Child("fetch", command, {"umask": 0o022, "env": python_environment()}))
    if not (completion_mark(prefix).exists() and _works(program, wanted)):
        raise LaunchError(
            Phrase(
                "%(server)s %(major)s is not installed and could not be set up in %(folder)s. "
                "Install it, or set %(variable)s.",
                server=wanted.title,
                major=wanted.package_major,
                folder=prefix,
                variable=wanted.variable,
            )
        )
    return program


def completion_mark(prefix: Path) -> Path:
    return prefix / "complete"


def python_command(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", module, *arguments]  # -P: the current folder's files must not shadow ours


def python_environment() -> dict[str, str]:
    environment = os.environ | {"FLOWAI_DATA_DIR": str(datafolder.data_folder()), "PYTHONUNBUFFERED": "1"}
    checkout = Path(__file__).parents[2]
    if (checkout / "manage.py").exists():  # which need not be installed
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
    return environment


def _installed(names: tuple[str, ...]) -> Iterator[Path]:
    usual = [folder for pattern in USUAL_FOLDERS for folder in sorted(Path("/").glob(pattern), reverse=True)]
    for folder in [*map(Path, os.get_exec_path()), *usual]:
        for name in names:
            if folder.is_absolute() and os.access(program := folder / name, os.X_OK):
                yield program


def _works(program: Path, wanted: Wanted) -> bool:
    """Asked as the user who will run it: a copy under root's home is of no use to PostgreSQL."""
    try:
        answer = subprocess.run(
            [program, "--version"], capture_output=True, env=SERVER_ENVIRONMENT, cwd="/", timeout=30, **wanted.run_as
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    version = re.search(rb"(?:\(PostgreSQL\) |v=)(\d+)", answer.stdout)
    return version is not None and wanted.suits(int(version[1]))


def _downloads() -> Path:
    if os.geteuid() == 0:
        return Path("/var/cache/flowai")  # readable by the user that PostgreSQL runs as
    if cache := os.environ.get("XDG_CACHE_HOME"):
        return Path(cache, "flowai").absolute()
    if os.access(Path.home(), os.W_OK):
        return Path.home() / ".cache" / "flowai"
    return datafolder.data_folder() / "programs"  # a service account with no home
