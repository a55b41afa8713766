import signal
import subprocess

import pytest

from flowai.launch import children
from flowai.launch import folder as claiming
from flowai.launch.children import Child, Interrupted, back_off
from flowai.launch.folder import supervising


def shell(name, script, **fields):
    return Child(name, ["/bin/sh", "-c", script], **fields)


def test_back_off_starts_at_once_and_levels_out():
    assert [back_off(crashes) for crashes in (1, 2, 3, 4, 7, 5000)] == [0, 0.5, 1, 2, 10, 10]


def test_a_child_that_dies_is_started_again(folder, capsys):
    child = shell("fragile", "echo >> starts; exit 3")
    with supervising() as supervisor:
        supervisor.start(child)
        supervisor.wait_until(lambda: child.crashes == 2)
    assert (folder.parent / "starts").read_text() == "\n\n"
    assert "fragile ended (3)" in capsys.readouterr().err


def test_stores_stop_after_the_others(folder):
    script = "trap 'sleep {1}; echo {0} >> order; exit' TERM; touch {0}; while :; do sleep 0.02; done"
    with supervising() as supervisor:
        supervisor.start(shell("store", script.format("store", 0), is_store=True))
        supervisor.start(shell("app", script.format("app", 0.2)))
        supervisor.wait_until(lambda: (folder.parent / "store").exists() and (folder.parent / "app").exists())
    assert (folder.parent / "order").read_text().split() == ["app", "store"]


def test_a_child_that_will_not_stop_is_killed(folder, monkeypatch):
    monkeypatch.setattr(children, "APP_GRACE_SECONDS", 0.1)
    child = shell("deaf", "trap '' TERM; touch deaf; exec sleep 60")
    with supervising() as supervisor:
        supervisor.start(child)
        supervisor.wait_until((folder.parent / "deaf").exists)
    assert child.process.returncode == -signal.SIGKILL


def test_an_interruption_ends_a_step_under_way(folder):
    step = Child("slow", ["sleep", "60"])
    with supervising() as supervisor:
        supervisor.interrupted = True
        with pytest.raises(Interrupted):
            supervisor.run(step)
    assert step.process.returncode == -signal.SIGTERM


def test_leftovers_are_killed_and_a_mere_reader_is_not(folder, monkeypatch):
    monkeypatch.setattr(claiming, "LEFTOVER_GRACE_SECONDS", 0)
    with supervising() as supervisor:
        leftover = subprocess.Popen(["sleep", "60"], stdin=supervisor.badge)
    with (folder / "children.lock").open() as file:
        backup = subprocess.Popen(["sleep", "60"], pass_fds=[file.fileno()])
    try:
        with supervising():
            assert leftover.wait(5) == -signal.SIGKILL
            assert backup.poll() is None
    finally:
        for process in (leftover, backup):
            process.kill()
            process.wait()
