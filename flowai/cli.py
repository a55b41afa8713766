"""The `flowai` command. Imports are late, so that `up` stays small and no command pays for another's libraries."""

import argparse
import os
import sys

from flowai import datafolder
from flowai.engine.wording import Phrase
from flowai.launch.terminal import LaunchError, terminal_locale

# They wait for a store that is down, and speak each user's language rather than the terminal's.
SERVICES = {"web", "worker", "scheduler"}
# Any other command of ours needs both stores and the secret key.
OFFLINE_COMMANDS = {"chat", "check", "makemessages"}
OUR_PACKAGES = {"flowai", "sessions_app", "helpdesk", "agents"}
DJANGO_DATABASE_COMMANDS = {
    *("changepassword", "clearsessions", "createsuperuser", "dbshell", "dumpdata", "flush", "inspectdb", "loaddata"),
    *("migrate", "remove_stale_contenttypes", "showmigrations", "sqlflush", "sqlmigrate"),
}
CONNECT_SECONDS = 5


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    try:
        if command == "up":
            _run_up(arguments)
        elif command in ("version", "--version"):  # Django would answer with its own
            from importlib.metadata import version

            print(version("flowai"))
        else:
            _run_in_django(command, arguments)
    except LaunchError as error:
        sys.exit(str(error))


def _run_up(arguments: list[str]) -> None:
    from flowai.launch import up

    parser = argparse.ArgumentParser(prog="flowai up", description=up.SUMMARY.render(terminal_locale()))
    up.add_arguments(parser)
    up.up(**vars(parser.parse_args(arguments)))


def _run_in_django(command: str, arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.utils import translation

    os.environ["DJANGO_SETTINGS_MODULE"] = "flowai.settings"  # another project's may be left in the shell
    django.setup()
    if command not in SERVICES:
        translation.activate("pt-br" if terminal_locale().startswith("pt") else "en")
    if not {"-h", "--help"} & set(arguments):
        is_ours = str(get_commands().get(command)).partition(".")[0] in OUR_PACKAGES
        if command in SERVICES:
            _require_secret_key()
        elif is_ours and command not in OFFLINE_COMMANDS:
            _require_database()
            _require_redis()
            _require_secret_key()
        elif command in DJANGO_DATABASE_COMMANDS:
            _require_database()
        if command in (*SERVICES, "prepare"):
            from flowai.launch.eviction import refuse_eviction

            refuse_eviction(warns_of_lost_writes=command == "prepare")
    execute_from_command_line(["flowai", command, *arguments])


def _require_database() -> None:
    import psycopg
    from django.db import connection

    parameters = connection.get_connection_params()
    parameters.setdefault("connect_timeout", CONNECT_SECONDS)
    try:  # past the pool, which would keep trying for half a minute
        psycopg.connect(**parameters).close()
    except psycopg.Error as error:
        raise _unreachable("PostgreSQL", "DATABASE_URL", error) from error


def _require_redis() -> None:
    import redis

    try:
        with redis.Redis.from_url(datafolder.redis_url(), socket_timeout=CONNECT_SECONDS) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        raise _unreachable("Redis", "REDIS_URL", error) from error


def _require_secret_key() -> None:
    if not datafolder.secret_key():
        raise LaunchError(
            Phrase(
                "There is no secret key in %(folder)s. Start `flowai up`, or set FLOWAI_SECRET_KEY.",
                folder=datafolder.data_folder(),
            )
        )


def _unreachable(server: str, variable: str, error: Exception) -> LaunchError:
    if os.environ.get(variable):
        cause = str(error).partition("\n")[0]
        problem = Phrase(
            "Cannot reach %(server)s at %(variable)s: %(cause)s", server=server, variable=variable, cause=cause
        )
    else:
        problem = Phrase(
            "%(server)s is not running in %(folder)s. Start `flowai up`, or set %(variable)s.",
            server=server,
            folder=datafolder.data_folder(),
            variable=variable,
        )
    return LaunchError(problem)
