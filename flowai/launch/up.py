"""`flowai up`: everything FlowAI needs, as children of one small process."""

import argparse
import re
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from flowai import QUEUES
from flowai.datafolder import data_folder
from flowai.engine.wording import Phrase
from flowai.launch.address import Address
from flowai.launch.children import Child, Interrupted, Supervisor
from flowai.launch.folder import ensure_secret_key, open_private, supervising
from flowai.launch.programs import python_command, python_environment
from flowai.launch.stores import embedded_stores
from flowai.launch.terminal import LaunchError, say, terminal_locale, warn

SUMMARY = Phrase("Runs all of FlowAI: its stores, the web server, the workers and the scheduler.")
OPEN_FILES = 65536
CRASHES_BEFORE_GIVING_UP = 3  # only until the first healthy moment; after it, children are restarted for ever
PATIENCE_SECONDS = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    locale = terminal_locale()
    parser.add_argument("--port", type=_port, default=8000, help=Phrase("the port to listen on").render(locale))
    parser.add_argument("--host", default="127.0.0.1", help=Phrase("the address to listen on").render(locale))
    parser.add_argument("--no-demo", action="store_true", help=Phrase("do not load the demo bot").render(locale))
    stores_only = Phrase("run only the embedded stores, to copy their data").render(locale)
    parser.add_argument("--stores-only", action="store_true", help=stores_only)


def up(host: str, port: int, no_demo: bool, stores_only: bool = False) -> None:
    """Returns once a signal has stopped it, and exits with one line if it cannot start."""
    address = Address(host.strip("[]"), port)
    _raise_open_files_limit()
    try:
        with suppress(Interrupted), supervising() as supervisor:
            _stop_on_signals(supervisor)
            if not stores_only:
                address.check_free()
            ensure_secret_key()
            with embedded_stores(supervisor):
                if stores_only:
                    say(Phrase("The stores are ready. Ctrl-C stops them."))
                else:
                    _launch(supervisor, address, no_demo)
                supervisor.wait_until(lambda: False, every=0.2)
    except LaunchError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(Phrase("FlowAI could not start: %(cause)s", cause=error).render(terminal_locale()))
    say(Phrase("FlowAI has stopped."))


def _launch(supervisor: Supervisor, address: Address, no_demo: bool) -> None:
    # `prepare` shows the password once. It stays in this file until a start succeeds, so no failure or kill loses it.
    notes = data_folder() / "prepare.out"
    try:
        _prepare(supervisor, notes, no_demo)
        _start_services(supervisor, address)
    except (LaunchError, Interrupted):
        _show_password(notes)
        raise
    say(Phrase("FlowAI is ready. Ctrl-C stops it."))
    say(Phrase("  Admin:      %(url)s", url=f"{address.url}/admin/"))
    _show_password(notes)
    if chat := _noted(notes, "demo chat"):
        say(Phrase("  Demo chat:  %(url)s", url=address.url + chat))
    notes.unlink()


def _prepare(supervisor: Supervisor, notes: Path, no_demo: bool) -> None:
    say(Phrase("Preparing the database..."))
    command = python_command("flowai", "prepare", *(["--no-demo"] if no_demo else []))
    with open_private(notes, "ab") as output:
        if supervisor.run(Child("prepare", command, {"env": python_environment(), "stdout": output})):
            raise LaunchError(Phrase("FlowAI could not start: the database was not prepared."))


def _start_services(supervisor: Supervisor, address: Address) -> None:
    say(Phrase("Starting the web server, the workers and the scheduler..."))
    environment = python_environment() | {"FLOWAI_ALLOWED_HOSTS": ",".join(address.allowed_hosts())}
    web = ["web", "--host", address.host, "--port", str(address.port)]
    services = {"web": web, **{f"worker {queue}": ["worker", queue] for queue in QUEUES}, "scheduler": ["scheduler"]}
    for name, arguments in services.items():
        supervisor.start(Child(name, python_command("flowai", *arguments), {"env": environment}))
    remind_at = time.monotonic() + PATIENCE_SECONDS

    def is_healthy() -> bool:
        nonlocal remind_at
        for child in supervisor.children:
            if child.crashes >= CRASHES_BEFORE_GIVING_UP:
                raise LaunchError(Phrase("FlowAI could not start: %(name)s keeps failing.", name=child.name))
        problem = address.health_problem()
        if problem is not None and time.monotonic() > remind_at:
            remind_at += PATIENCE_SECONDS
            warn(Phrase("Still waiting for /healthz: %(problem)s", problem=problem))
        return problem is None

    supervisor.wait_until(is_healthy, every=0.2)


def _noted(notes: Path, label: str) -> str | None:
    found = re.findall(rf"^{label}: (\S+)$", notes.read_text(errors="replace"), re.MULTILINE)
    return found[-1] if found else None


def _show_password(notes: Path) -> None:
    if password := _noted(notes, "admin password"):
        say(Phrase("  Sign in as: admin, password %(password)s (keep it: it is shown once)", password=password))


def _stop_on_signals(supervisor: Supervisor) -> None:
    def interrupt(*_: object) -> None:
        supervisor.interrupted = True

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, interrupt)


def _raise_open_files_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    with suppress(ValueError):  # macOS may allow less than its hard limit says
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError(Phrase("a port is a number from 1 to 65535").render(terminal_locale()))
    return int(text)
