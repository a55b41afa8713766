"""Installs one conda-forge package in a folder. It is a process of its own, so that `up` never carries the solver."""

import asyncio
import fcntl
import shutil
import sys
import tempfile
from pathlib import Path

import rattler

from flowai.launch.programs import completion_mark


async def _install(spec: str, prefix: Path, cache: Path) -> None:
    gateway = rattler.Gateway(cache_dir=cache / "index")
    records = await rattler.solve(
        ["conda-forge"], [spec], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", execute_link_scripts=False, show_progress=sys.stderr.isatty()
    )


def fetch(spec: str, prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # several data folders share one download
        if completion_mark(prefix).exists():
            return
        # Programs have their folder written into them, so an interrupted install is redone in place.
        shutil.rmtree(prefix, ignore_errors=True)
        prefix.mkdir()
        with tempfile.TemporaryDirectory(dir=prefix) as cache:
            asyncio.run(_install(spec, prefix, Path(cache)))
        completion_mark(prefix).touch()


if __name__ == "__main__":
    try:
        fetch(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(" ".join(str(error).split()))
