import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.hosts import three_hosts, why_not


@pytest.mark.skipif(why_not() is not None, reason=str(why_not()))
def test_both_modes_across_a_network(text, tmp_path):
    size = Path("data/text").write_bytes(text * 200)
    command = [sys.executable, "-m", "hayrake", "grep", "-nC1", "bcbc", "data/text"]
    expected = subprocess.check_output(command)

    with three_hosts(tmp_path) as hosts:

        def run(hidden, *flags):
            before = hosts.received()
            job = [*hosts.mpiexec(hidden), *command, "--mpi", "--piece-size=256K", *flags]
            return subprocess.run(job, input=b"", capture_output=True, timeout=120), hosts.received() - before

        shared, received = run(None)
        assert (shared.returncode, shared.stdout) == (0, expected)
        assert 0 < received < size / 50

        shipped, received = run(tmp_path / "data", "--ship")
        assert (shipped.returncode, shipped.stdout) == (0, expected)
        assert received > size / 10

        lacking, _ = run(tmp_path / "data")
        assert lacking.returncode == 2
        assert b"no such file on host host" in lacking.stderr and b"--ship" in lacking.stderr
