import asyncio
import inspect

import pytest
import uvloop

from flowai.calls.scripts import Sandbox


@pytest.fixture(autouse=True)
def runner():
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        yield runner


def pytest_pyfunc_call(pyfuncitem):
    """Run `async def` tests on uvloop, as the workers do."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    arguments = {name: pyfuncitem.funcargs[name] for name in inspect.signature(pyfuncitem.obj).parameters}
    pyfuncitem.funcargs["runner"].run(asyncio.wait_for(pyfuncitem.obj(**arguments), 60))
    return True


@pytest.fixture
def sandbox(runner):
    sandbox = Sandbox()
    yield sandbox
    runner.run(sandbox.close())
