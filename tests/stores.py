"""A pytest plugin: each run gets its own PostgreSQL and Redis, started before Django reads its settings."""

import os
import secrets
import tempfile
from contextlib import ExitStack

import pytest

from flowai import datafolder
from flowai.launch.folder import supervising
from flowai.launch.stores import embedded_stores
from flowai.launch.terminal import LaunchError


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    # Whatever the caller's shell points at is real data.
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)
    os.environ["FLOWAI_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory(prefix="flowai-test-"))
    os.environ["FLOWAI_SECRET_KEY"] = secrets.token_urlsafe(48)
    try:
        stack.enter_context(embedded_stores(stack.enter_context(supervising())))
    except LaunchError as error:
        raise pytest.UsageError(str(error)) from error
    os.environ.update(DATABASE_URL=datafolder.database_url(), REDIS_URL=datafolder.redis_url())
