"""What the suites of the command line share: the programs, a stopwatch for whole processes, and cached inputs."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import workloads

HAYRAKE = str(Path(sys.executable).with_name("hayrake"))
GREPS = {
    "ripgrep": [os.environ.get("RIPGREP", "rg"), "--no-config", "-uu", "-F"],
    "ugrep": ["ugrep", "-F"],
    "GNU grep": ["grep", "-F"],
}
ENVIRONMENT = os.environ | {"LC_ALL": "C.UTF-8"}


class Run(NamedTuple):
    seconds: float
    digest: Any  # of the output; None if it was stopped


def require_greps() -> None:
    if missing := [command[0] for command in GREPS.values() if not shutil.which(command[0])]:
        sys.exit(f"install {' and '.join(missing)}; RIPGREP may give ripgrep's path")


def checksum(blocks: Iterable[bytes]) -> int:
    digest = 0
    for block in blocks:
        digest = zlib.crc32(block, digest)
    return digest


def in_order(output: Any) -> int:
    return checksum(iter(partial(output.read, 1 << 20), b""))


def in_any_order(output: Any) -> int:
    return checksum(sorted(output))


def run(command: list[str], limit: float = 120, digest: Callable[[Any], Any] = in_order, piped: str = "") -> Run:
    """The output goes to a file, as the greps stop early when it goes to /dev/null. `cat` feeds it the file `piped`."""
    with tempfile.TemporaryFile() as output, ExitStack() as stack:
        began = time.perf_counter()
        feed = piped and stack.enter_context(subprocess.Popen(["cat", piped], stdout=subprocess.PIPE)).stdout
        process = subprocess.Popen(command, stdin=feed or subprocess.DEVNULL, stdout=output, env=ENVIRONMENT)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        process.wait()
        seconds = time.perf_counter() - began
        timer.cancel()
        if process.returncode not in (0, 1):
            assert seconds >= limit, f"{command} failed"
            return Run(limit, None)
        output.seek(0)
        return Run(seconds, digest(output))


def best_run(command: list[str], limit: float = 120, budget: float = 1, **options: Any) -> Run:
    """The fastest of up to five runs, which stop once they have taken `budget` seconds."""
    runs = [run(command, limit, **options)]
    while len(runs) < 5 and sum(each.seconds for each in runs) < budget:
        runs.append(run(command, limit, **options))
    return min(runs, key=lambda each: (each.digest is None, each.seconds))


def cached(name: str, blocks: Callable[[], Iterable[bytes]]) -> str:
    path = workloads.CACHE / "commands" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path.with_suffix(".tmp"), "wb") as file:
            file.writelines(blocks())
            os.fsync(file.fileno())
        path.with_suffix(".tmp").rename(path)
    return str(path)


def cached_tree(name: str, files: Callable[[], Iterable[tuple[str, bytes]]]) -> str:
    """`files` gives each one's path within the tree, and its contents."""
    root = workloads.CACHE / "commands" / name
    if not root.exists():
        for inner, contents in files():
            path = root.with_suffix(".tmp") / inner
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
        root.with_suffix(".tmp").rename(root)
        os.sync()
    return str(root)


def warm(*paths: str) -> None:
    """Bring files and trees into the page cache."""
    run([HAYRAKE, "count", "-r", "absent-word", *paths])
