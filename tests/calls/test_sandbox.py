"""The helper processes behind scripts."""

import asyncio
import signal
import socket
import sys

import psutil
import pytest

from flowai.calls import script_helper, scripts
from flowai.calls.scripts import SandboxUnavailable
from flowai.engine.calls import CallFailed

RUNAWAY = "for (;;);"


def helpers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        try:
            if script_helper.__file__ in child.cmdline():
                found.append(child)
        except psutil.NoSuchProcess:
            continue
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def until(condition):
    while not condition():  # noqa: ASYNC110 (another process has no event to wait on)
        await asyncio.sleep(0.005)


async def works(sandbox, owner="router"):
    return (await sandbox.run("return 6 * 7", {}, owner)).returned == 42


async def idle_helper(sandbox):
    assert await works(sandbox)
    [helper] = helpers()
    return helper


async def busy_helper(sandbox):
    helper = await idle_helper(sandbox)
    before = helper.cpu_times().user
    running = asyncio.create_task(sandbox.run(RUNAWAY, {}, "router"))
    await until(lambda: helper.cpu_times().user > before + 0.03)
    return helper, running


async def test_one_helper_is_started_on_demand_and_kept(sandbox):
    assert not helpers()
    with socket.socket() as inheritable:
        inheritable.set_inheritable(True)
        helper = await idle_helper(sandbox)
    assert (helper.environ(), helper.num_fds()) == ({}, 3)
    helper.send_signal(signal.SIGINT)
    assert await idle_helper(sandbox) == helper


@pytest.mark.parametrize("noticed", [True, False])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
async def test_a_helper_killed_while_idle_is_replaced(sandbox, ending, noticed):
    helper = await idle_helper(sandbox)
    helper.send_signal(ending)
    if noticed:
        await until(lambda: not helper.is_running())
    assert await works(sandbox)


@pytest.mark.parametrize(
    ("ending", "error"),
    [(signal.SIGKILL, SandboxUnavailable), (signal.SIGTERM, SandboxUnavailable), (signal.SIGSEGV, CallFailed)],
)
async def test_only_a_crash_is_the_scripts_fault(sandbox, ending, error):
    helper, running = await busy_helper(sandbox)
    helper.send_signal(ending)
    with pytest.raises(error):
        await running
    assert await works(sandbox)


@pytest.mark.parametrize("command", [("/nonexistent",), (sys.executable, "-c", "raise SystemExit(1)")])
async def test_a_helper_that_cannot_start_is_the_servers_fault(sandbox, monkeypatch, command):
    monkeypatch.setattr(scripts, "_COMMAND", command)
    with pytest.raises(SandboxUnavailable):
        await works(sandbox)


async def test_time_without_the_processor_is_not_counted_against_a_script(sandbox):
    helper = await idle_helper(sandbox)
    before = helper.cpu_times().user
    running = asyncio.create_task(sandbox.run("const t = Date.now(); while (Date.now() < t + 400);", {}, "router"))
    await until(lambda: running.done() or helper.cpu_times().user > before + 0.02)
    helper.suspend()
    await asyncio.sleep(script_helper.CPU_SECONDS + 0.1)
    helper.resume()
    assert (await running).returned is None


async def test_a_stuck_helper_is_given_up(sandbox, monkeypatch):
    helper = await idle_helper(sandbox)
    helper.suspend()
    monkeypatch.setattr(scripts, "WALL_SECONDS", 0.05)
    with pytest.raises(SandboxUnavailable):
        await works(sandbox)
    await until(lambda: has_ended(helper))


async def test_a_cancelled_run_leaves_nothing_for_the_next(sandbox):
    for turns in range(1, 12):
        running = asyncio.create_task(sandbox.run("return 'stale'", {}, "router"))
        for _ in range(turns):
            await asyncio.sleep(0)
        running.cancel()
        await asyncio.wait([running])
        assert await works(sandbox)
    await until(lambda: len(helpers()) == 1)


@pytest.mark.parametrize(("source", "owner"), [(RUNAWAY + "// {}", "another router"), (RUNAWAY, "router")])
async def test_runaway_scripts_hold_up_no_other_script(sandbox, source, owner):
    runaways = [asyncio.create_task(sandbox.run(source.format(number), {}, "router")) for number in range(50)]
    await asyncio.sleep(0)
    assert await works(sandbox, owner)
    assert not any(task.done() for task in runaways)
    await sandbox.close()
    assert {type(error) for error in await asyncio.gather(*runaways, return_exceptions=True)} == {SandboxUnavailable}
    assert not helpers()


async def test_a_burst_gets_its_own_answers_and_its_helpers_are_let_go(sandbox, monkeypatch):
    monkeypatch.setattr(scripts, "IDLE_SECONDS", 0.2)
    results = await asyncio.gather(*(sandbox.run("return ctx.input", {"input": n}, f"r{n % 3}") for n in range(300)))
    assert [result.returned for result in results] == list(range(300))
    await until(lambda: len(helpers()) == 1)


async def test_a_helper_leaves_when_its_parent_dies():
    program = (
        "import uvloop; from flowai.calls.scripts import Sandbox\n"
        "async def main(): sandbox = Sandbox(); await sandbox.run('', {}, 'r'); print(flush=True); input()\n"
        "uvloop.run(main())"
    )
    pipe = asyncio.subprocess.PIPE
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", program, stdin=pipe, stdout=pipe)
    await parent.stdout.readline()
    [helper] = helpers(parent.pid)
    parent.kill()
    await parent.wait()
    await until(lambda: has_ended(helper))
