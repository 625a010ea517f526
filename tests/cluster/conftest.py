import random
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.hosts import MPIEXEC


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    """Works in an empty folder, with this in data/text."""
    monkeypatch.chdir(tmp_path)
    contents = "".join(random.Random(1).choices("aaaaabbc  k\nAé\u212a-", k=30_000)).encode()
    Path("data").mkdir()
    Path("data/text").write_bytes(contents)
    return contents


@pytest.fixture
def mpiexec():
    """Runs a real job. The words are Python's arguments."""

    def run(ranks, *words, **options):
        options.setdefault("input", b"")
        command = [MPIEXEC, "-n", str(ranks), sys.executable, *map(str, words)]
        return subprocess.run(command, capture_output=True, timeout=120, **options)

    return run
