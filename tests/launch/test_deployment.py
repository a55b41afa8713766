import tomllib

import pytest
from django.core.management import get_commands, load_command_class
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from flowai.launch.redis import DURABILITY
from flowai.launch.up import QUEUES
from tests.launch.compose import ROOT, SERVICES

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def pins(lock):
    lines = [Requirement(line) for line in (ROOT / lock).read_text().splitlines() if not line.startswith("#")]
    return {(canonicalize_name(pin.name), str(pin.specifier).removeprefix("==")) for pin in lines}


@pytest.mark.parametrize(
    ("lock", "declared"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("tests/requirements.txt", PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_the_locks_satisfy_pyproject(lock, declared):
    pinned = dict(pins(lock))
    for wanted in map(Requirement, declared):
        version = pinned.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted} is not pinned: run scripts/lock"


def test_tests_run_on_the_versions_that_users_get():
    assert pins("requirements.txt") <= pins("tests/requirements.txt")


def test_composes_redis_is_as_durable_as_the_embedded_one():
    _, *words = SERVICES["redis"]["command"]
    settings = {name.removeprefix("--"): value for name, value in zip(words[::2], words[1::2], strict=True)}
    assert DURABILITY.items() <= settings.items()


def test_compose_runs_each_queue_with_commands_that_exist():
    commands = [service["command"][1:] for service in SERVICES.values() if "build" in service]
    assert {arguments[0] for name, *arguments in commands if name == "worker"} == set(QUEUES)
    for name, *arguments in commands:
        load_command_class(get_commands()[name], name).create_parser("flowai", name).parse_args(arguments)
