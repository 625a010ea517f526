import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.hosts import MPIEXEC
from hayrake.cluster.hosts import Seat, share_cores

FIND = ["find", "--mpi", "--piece-size=100", "aa", "data/text", "--output=result"]
# Rank 1 does something else in place of its third piece.
SABOTAGE = """
import itertools, os, sys, time
from mpi4py import MPI
from hayrake.cli import main
from hayrake.jobs.reader import Reader
run, calls = Reader.run, itertools.count()
if MPI.COMM_WORLD.rank == 1:
    Reader.run = lambda *arguments: {} if next(calls) == 2 else run(*arguments)
else:
    Reader.run = lambda *arguments: time.sleep(0.05) or run(*arguments)
sys.exit(main())
"""


@pytest.mark.parametrize(
    ("deed", "message"),
    [("bytes(1 << 62)", "out of memory"), ("1 / 0", "division by zero"), ("os.kill(os.getpid(), 9)", "signal 9")],
)
def test_a_failed_rank_ends_the_job_and_leaves_no_result(mpiexec, deed, message):
    result = mpiexec(3, "-c", SABOTAGE.format(deed), *FIND)
    assert result.returncode not in (0, 1)
    assert message in (result.stdout + result.stderr).decode()
    assert not Path("result").exists()


def test_a_rank_that_cannot_stop_is_killed(mpiexec):
    script = SABOTAGE.format("time.sleep(600)").replace("time.sleep(0.05) or", "time.sleep(0.5) or 1 / 0 or")
    result = mpiexec(2, "-c", "import hayrake.cli.mpi as m; m.GRACE = 0.1" + script, *FIND)
    assert result.returncode not in (0, 1)
    assert not Path("result").exists()


@pytest.mark.parametrize(
    ("contents", "message"), [(None, "there is no such file on host"), ("aa", "sees 2 bytes, not")]
)
def test_a_worker_that_does_not_share_the_file(contents, message):
    Path("elsewhere/data").mkdir(parents=True)
    if contents:
        Path("elsewhere/data/text").write_text(contents)

    def run(*flags):
        rank = ["-n", "1", sys.executable, "-m", "hayrake", *FIND, *flags]
        job = [MPIEXEC, *rank, ":", "-wdir", Path("elsewhere").resolve(), *rank]
        return subprocess.run(job, input="", capture_output=True, text=True, timeout=120)

    result = run()
    assert result.returncode == 2
    assert all(part in result.stderr for part in ("data/text: ", message, os.uname().nodename, "--ship"))
    assert not Path("result").exists()
    assert run("--ship").returncode == 0


def test_a_slip_on_rank_0_is_reported_once(mpiexec):
    result = mpiexec(2, "-m", "hayrake", "grep", "--mpi", "-f", "missing", "data/text")
    assert (result.returncode, result.stderr) == (2, b"hayrake: missing: No such file or directory\n")


def test_waiting_ranks_sleep(mpiexec):
    """Rank 0 is late by a second. Spinning would cost the other all of it, however busy the machine."""
    script = """
import time, resource, hayrake, hayrake.cluster as c
time.sleep(0 if c.MPI.COMM_WORLD.rank else 1)
before = resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
if c.count(hayrake.Matcher(["a"]), []) is None:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw - before)
"""
    assert 3 < int(mpiexec(2, "-c", script).stdout) < 3000


def test_without_mpi4py_it_says_what_to_install():
    script = "import sys; sys.modules['mpi4py'] = None; from hayrake.cli import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, *FIND], capture_output=True, text=True)
    assert result.returncode == 2
    assert "pip install 'hayrake[mpi]'" in result.stderr


def test_a_launcher_from_another_mpi_is_noticed():
    environment = os.environ | {"OMPI_COMM_WORLD_SIZE": "4"}
    result = subprocess.run([sys.executable, "-m", "hayrake", *FIND], env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert not Path("result").exists()


@pytest.mark.parametrize(
    ("ranks", "threads"),
    [
        ([("a", range(8), None)] * 3, [2, 3, 3]),
        ([("a", range(2), None)] * 4, [1, 1, 1, 1]),
        ([("a", range(4), None), ("b", range(4), None)], [4, 4]),
        ([("a", range(4), None), ("a", range(4, 6), None)], [4, 2]),
        ([("a", range(4), 3), ("a", range(4), None)], [3, 2]),
    ],
)
def test_ranks_share_the_cores_of_their_host(ranks, threads):
    assert share_cores([Seat(host, frozenset(cores), chosen, 0) for host, cores, chosen in ranks]) == threads
