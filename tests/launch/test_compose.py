"""One installation's life: embedded, backed up, moved to Compose's commands, and restored from a dump."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from uuid import uuid4

import psycopg
import pytest
import redis

from flowai.launch.eviction import refuse_eviction
from flowai.launch.programs import find_or_fetch
from flowai.launch.redis import WANTED
from flowai.launch.terminal import LaunchError
from tests.launch.compose import LASTING, ROOT, Stack, redis_server, running
from tests.launch.support import FLOWAI, eventually, flowai
from tests.support.bots import definition, question, step
from tests.support.product import running_product

MANUAL = (ROOT / "docs" / "deployment.md").read_text()
WANTS_PERSON = {"conditions": [{"comparison": "equals", "values": ["person"]}], "blockId": "desk"}
FLOW = definition(
    question("ask", "Name?", "again", {"saveInputAs": "name"}, outputConditions=[WANTS_PERSON]),
    question("again", "Hello {{name}}", "again"),
    step("desk", "One moment", "ask", type="humanAttendance"),
)


def server_url(database):
    """For libpq, on the test run's own PostgreSQL."""
    return f"postgres://flowai@/{database}?host={os.environ['DATABASE_URL'].rpartition('/')[0].partition(':5432/')[2]}"


def follow_manual(beginning, folder, **variables):
    [commands] = re.findall(rf"```sh\n *({beginning}.*?)```", MANUAL, re.DOTALL)
    # The tools of a server that FlowAI has downloaded are not on the PATH.
    with psycopg.connect(server_url("postgres")) as connection:
        [tools] = connection.execute("SELECT setting FROM pg_config WHERE name = 'BINDIR'").fetchone()
    variables["PATH"] = os.pathsep.join([tools, str(find_or_fetch(WANTED, supervisor=None).parent), os.environ["PATH"]])
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=os.environ | variables, check=True)


@contextmanager
def empty_database():
    """Yields its URL for libpq, and for FlowAI."""
    ours, name = os.environ["DATABASE_URL"].rpartition("/")[0], f"moved_{uuid4().hex}"
    with psycopg.connect(server_url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield server_url(name), f"{ours}/{name}"


def ask(person, text):
    person.send(text)
    return person.news(1)


def carry_on(site, waiting):
    """The ticket of `waiting` is still open, has its file, and can be answered with the stored credentials."""
    waiting.site = site
    [ticket] = waiting.tickets()
    [file] = [row["file"] for row in site.rows(f"/api/chats/{ticket['chatId']}/messages") if row["file"]]
    assert site.get(file["url"]) == "the bytes"
    site.post(f"/api/tickets/{ticket['id']}/messages", {"text": "Still here"})
    assert waiting.news(1) == ["Still here"]


def test_backups_restore_and_composes_commands_take_over(meta, tmp_path_factory):
    home, copy = tmp_path_factory.mktemp("a"), tmp_path_factory.mktemp("b")
    meta.keep_file("7", b"the bytes", "application/pdf")
    with running_product(meta, home, FLOWAI_DATA_DIR=str(home / ".flowai"), FLOWAI_SECRET_KEY="") as first:
        first.load(FLOW)
        talking, waiting = first.person(), first.person()
        assert [ask(talking, "hi"), ask(talking, "Ana")] == [["Name?"], ["Hello Ana"]]
        waiting.send(type="document", document={"id": "7"})
        assert [waiting.news(1), ask(waiting, "person")] == [["Name?"], ["One moment"]]
        eventually(waiting.tickets)
        follow_manual("pg_dump", home)
    key = (home / "backup" / "secret-key").read_text().strip()

    subprocess.run(["cp", "-a", home / ".flowai", copy], check=True)
    environment = first.environment | {"FLOWAI_DATA_DIR": str(copy / ".flowai"), "LC_ALL": "C"}
    with running([*FLOWAI, "up", "--stores-only"], env=environment, stdout=subprocess.PIPE, text=True) as stores:
        try:
            assert any("are ready" in line for line in stores.stdout)
            follow_manual("pg_dump", copy)
        finally:
            stores.terminate()
            assert stores.wait(60) == 0

    with empty_database() as (for_libpq, database_url), redis_server(copy / "redis") as redis_url:
        follow_manual("pg_restore", copy, DATABASE_URL=for_libpq)
        follow_manual("cat .flowai/redis", copy, REDIS_URL=redis_url)
        variables = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, "FLOWAI_SECRET_KEY": key}
        with Stack(meta, first.token, copy / "moved", copy / "backup" / "files", **variables).up() as moved:
            talking.site = moved
            assert ask(talking, "and now?") == ["Hello Ana"]
            eventually(lambda: len(talking.history()) == 6)
            carry_on(moved, waiting)

            for process in moved.processes.values():
                process.terminate()
            # uvicorn ends by the signal that stopped it.
            assert {process.wait(30) for process in moved.processes.values()} <= {0, -signal.SIGTERM}
            for name in set(LASTING) - {"web"}:
                os.utime(moved.folder / name, (time.time() - 31,) * 2)
            assert not any(map(moved.is_healthy, LASTING))

    with empty_database() as (for_libpq, database_url), redis_server(home / "redis") as redis_url:
        follow_manual("pg_restore", home, DATABASE_URL=for_libpq)
        variables |= {"DATABASE_URL": database_url, "REDIS_URL": redis_url}
        with Stack(meta, first.token, home / "restored", home / "backup" / "files", **variables).up() as restored:
            talking.site = restored
            assert ask(talking, "and now?") == ["Name?"]
            carry_on(restored, waiting)

            [contact] = restored.rows(f"/api/contacts?q={waiting.phone}")
            erasure = restored.post(f"/api/contacts/{contact['id']}/erase")
            eventually(lambda: restored.get(f"/api/privacy-requests/{erasure['id']}")["finishedAt"])
            assert waiting.tickets() == [] and not any((restored.folder / "files").glob("*/*/*"))


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-ttl"])
def test_a_redis_that_evicts_is_refused_even_if_it_forbids_config(tmp_path, monkeypatch, policy):
    with redis_server(tmp_path / "redis", "--maxmemory-policy", policy, "--rename-command", "CONFIG", "") as url:
        monkeypatch.setenv("REDIS_URL", url)
        with pytest.raises(LaunchError, match=policy):
            refuse_eviction(warns_of_lost_writes=False)
        refused = flowai("prepare" if policy == "allkeys-lru" else "scheduler")
    assert refused.returncode == 1 and "noeviction" in refused.stderr and "Traceback" not in refused.stderr


def test_a_redis_that_evicts_nothing_is_accepted_and_one_with_no_log_is_warned_of(tmp_path, monkeypatch, capsys):
    with redis_server(tmp_path / "redis") as url, redis.Redis.from_url(url) as client:
        monkeypatch.setenv("REDIS_URL", url)
        refuse_eviction(warns_of_lost_writes=True)
        assert capsys.readouterr().err == ""
        client.config_set("appendonly", "no")
        client.execute_command("ACL", "SETUSER", "default", "-config")
        refuse_eviction(warns_of_lost_writes=True)
        assert "appendonly" in capsys.readouterr().err
