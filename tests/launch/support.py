import socket
import subprocess
import sys
import time
from contextlib import suppress

import environ
import psutil
import psycopg

from flowai import datafolder

FLOWAI = [sys.executable, "-m", "flowai"]


def flowai(*arguments):
    return subprocess.run([*FLOWAI, *arguments], capture_output=True, text=True, timeout=120)


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def sql(statement):
    """The first row, from the data folder's PostgreSQL, reached as the settings reach it."""
    config = environ.Env.db_url_config(datafolder.database_url())
    place = {"host": config["HOST"], "port": config["PORT"], "user": config["USER"], "dbname": config["NAME"]}
    with psycopg.connect(**place) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone() if cursor.description else None
