import os
import subprocess
from contextlib import contextmanager

import psutil
import pytest
import redis

from flowai import datafolder
from flowai.launch import programs
from flowai.launch.folder import supervising
from flowai.launch.redis import WANTED
from flowai.launch.stores import embedded_stores
from flowai.launch.terminal import LaunchError
from tests.launch.support import eventually, is_gone, kill, sql


@contextmanager
def stores():
    with supervising() as supervisor, embedded_stores(supervisor):
        yield supervisor


def command(*words):
    with redis.from_url(datafolder.redis_url(), decode_responses=True) as client:
        return client.execute_command(*words)


def family(supervisor):
    servers = [psutil.Process(child.process.pid) for child in supervisor.children]
    return servers + [each for server in servers for each in server.children()]


def test_they_are_private_and_durable_under_a_long_path_with_spaces(folder, monkeypatch):
    folder.mkdir(mode=0o700)
    data = folder / ("relatórios & 100% 'dados' " * 5)
    monkeypatch.setenv("FLOWAI_DATA_DIR", str(data))
    monkeypatch.setenv("PGPORT", "1")
    (data / "postgres.new" / "base").mkdir(parents=True)  # as an interrupted first start leaves it
    with stores():
        assert sql("SELECT upper('ação'), 'É' ILIKE 'é'") == ("AÇÃO", True)
        assert sql("SELECT current_setting('listen_addresses'), current_setting('fsync')") == ("", "on")
        settings = {"port": "0", "appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
        with redis.from_url(datafolder.redis_url(), decode_responses=True) as client:
            assert client.config_get(*settings) == settings
        assert [path for path in [folder, *data.iterdir()] if path.stat().st_mode & 0o077] == []


def test_they_keep_their_data_through_kills(folder):
    with stores() as supervisor:
        sql("CREATE TABLE kept AS SELECT 1 AS n")
        command("INCR", "kept")
        kill(killed := family(supervisor))
        supervisor.wait_until(lambda: all(child.crashes and child.process for child in supervisor.children))
        assert not {process.pid for process in killed} & {child.process.pid for child in supervisor.children}
        kill(killed := family(supervisor))
        eventually(lambda: all(map(is_gone, killed)))
    with subprocess.Popen(["sleep", "60"]) as bystander:  # it has the pid that the dead server left behind
        lock = folder / "postgres" / "postmaster.pid"
        lock.write_text(f"{bystander.pid}\n{lock.parent}\n")
        try:
            with stores():
                assert (sql("SELECT n FROM kept"), command("GET", "kept")) == ((1,), "1")
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_only_the_store_that_is_not_named_runs(folder, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1:1/elsewhere")
    with stores() as supervisor:
        assert [child.name for child in supervisor.children] == ["Redis"]
    assert not (folder / "postgres").exists()


def test_a_store_that_cannot_start_says_why(folder, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1:1/elsewhere")
    (folder / "redis").mkdir(parents=True)
    (folder / "redis" / "appendonly.aof").write_text("damaged\n")
    with pytest.raises(LaunchError, match=r"Redis did not start: .*append only file.*redis\.log"), stores():
        pass


def test_a_server_that_is_too_old_is_passed_over(folder, tmp_path, monkeypatch):
    for name, version in (("old", "6.2.1"), ("recent", "10.0.0")):
        (program := tmp_path / name / "redis-server").parent.mkdir()
        program.write_text(f"#!/bin/sh\necho Redis server v={version}\n")
        program.chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "old"), str(tmp_path / "recent")]))
    with supervising() as supervisor:
        assert programs.find_or_fetch(WANTED, supervisor) == tmp_path / "recent" / "redis-server"


def test_data_is_never_opened_with_another_major_version(folder, monkeypatch):
    (folder / "postgres").mkdir(parents=True)
    (folder / "postgres" / "PG_VERSION").write_text("99\n")
    monkeypatch.setattr(programs, "python_command", lambda *_: ["false"])  # the download fails
    with pytest.raises(LaunchError, match=r"PostgreSQL 99 is not installed.*DATABASE_URL"), stores():
        pass
