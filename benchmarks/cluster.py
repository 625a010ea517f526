"""Searches over MPI: scaling, balance, the network and the master's cost. See docs/benchmarks/cluster.md."""

import math
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import text, word_list
from benchmarks.hosts import MPIEXEC, three_hosts, why_not
from benchmarks.measure import Table, figure, ratio
from benchmarks.processes import HAYRAKE, best_run, run, warm

LEAST_SECONDS = 10
# A slowed rank runs for a quarter of each period of this many seconds.
PERIOD = 0.04


def throttle(pid_file: Path, done: threading.Event) -> None:
    while not (pid_file.exists() and pid_file.read_text()) and not done.wait(0.001):
        pass
    handle, began = os.pidfd_open(int(pid_file.read_text())), time.monotonic()
    try:
        while not done.is_set():
            for sign, until in ((signal.SIGSTOP, 0.75 * PERIOD), (signal.SIGCONT, PERIOD)):
                signal.pidfd_send_signal(handle, sign)
                time.sleep(max(began + until - time.monotonic(), 0))
            began += PERIOD
    except ProcessLookupError:
        pass
    finally:
        os.close(handle)


def slowed_run(command: list[str], rank: int, folder: Path) -> tuple[float, int | None]:
    pid_file, done = folder / f"rank{rank}.pid", threading.Event()
    parts = [["-n", "1", *command], ["-n", "1", *command]]
    parts[rank][2:2] = ["sh", "-c", 'echo $$ > "$0"; exec "$@"', str(pid_file)]
    thread = threading.Thread(target=throttle, args=(pid_file, done))
    thread.start()
    try:
        return run([MPIEXEC, *parts[0], ":", *parts[1]])
    finally:
        done.set()
        thread.join()


def scaling(folder: Path) -> Table:
    table = Table("cluster-scaling", ["One-thread ranks", "s", "Speed-up", "Over the ideal time"])
    words = ["count", "-j1", "-f", word_list(100_000)]
    warm(text(10), text(50))
    copies = math.ceil(1.25 * LEAST_SECONDS / best_run([HAYRAKE, *words, text(50)]).seconds)
    command = [HAYRAKE, *words, "--mpi", *[text(50)] * copies]
    alone, expected = run([MPIEXEC, "-n", "1", *command])
    table.add(f"One, on {2 * copies} GB", figure(alone), "", "")
    jobs = {
        "Two": (2, lambda: run([MPIEXEC, "-n", "2", *command])),
        "Two, with rank 1 slowed fourfold": (1.25, lambda: slowed_run(command, 1, folder)),
        "Two, with rank 0 slowed fourfold": (1.25, lambda: slowed_run(command, 0, folder)),
    }
    for name, (ideal, job) in jobs.items():
        seconds, digest = job()
        assert digest == expected, name
        table.add(name, figure(seconds), ratio(alone / seconds), f"{seconds * ideal / alone - 1:.0%}")
    return table


def network(folder: Path) -> Table:
    table = Table("cluster-hosts", ["Three hosts, 400 MB", "Output", "MB received by the two workers"])
    command = [HAYRAKE, "grep", "-n", "-f", word_list(1_000), text(10)]
    expected = run(command).digest
    with three_hosts(folder) as hosts:
        for name, flags in (
            ("Shared file system", []),
            ("`--ship`, with the file hidden from the workers", ["--ship"]),
        ):
            before = hosts.received()
            launch = hosts.mpiexec(Path(text(10)).parent if flags else None)
            assert run([*launch, *command, "--mpi", *flags]).digest == expected, name
            table.add(name, "the same as one process", figure((hosts.received() - before) / 1e6))
    return table


def time_the_master() -> None:
    """Run on each rank. Rank 0 only hands out tiny pieces, and prints its processor time for each."""
    from hayrake import Matcher, cluster
    from hayrake.cluster import ranks

    ranks.share_cores = lambda seats: [0] + [8] * (len(seats) - 1)
    matcher, size = Matcher(Path(word_list(1_000)).read_text().split()), 4096
    began = time.process_time()
    if cluster.count(matcher, [text(10)], piece_size=size) is not None:
        print((time.process_time() - began) / (os.path.getsize(text(10)) / size))


def master_cost() -> Table:
    from hayrake.cluster.ranks import LARGEST_PIECE

    header = ["Patterns", "Piece", "Searching it, ms", "Rank 0's cost, µs", "Ranks that it could feed (a projection)"]
    table = Table("cluster-master", header)
    script = "from benchmarks.cluster import time_the_master; time_the_master()"
    cost = min(
        float(subprocess.check_output([MPIEXEC, "-n", "2", sys.executable, "-c", script], timeout=60)) for _ in range(2)
    )
    for count in (1_000, 100_000):
        small, large = (best_run([HAYRAKE, "count", "-j1", "-f", word_list(count), text(n)]).seconds for n in (10, 50))
        pace = (large - small) / (os.path.getsize(text(50)) - os.path.getsize(text(10)))
        for size in (16 << 20, LARGEST_PIECE):
            seconds = pace * size
            table.add(
                f"{count:,}", f"{size >> 20} MiB", figure(seconds * 1e3), figure(cost * 1e6), f"{seconds / cost:,.0f}"
            )
    return table


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        yield scaling(Path(folder))
        yield master_cost()
        if reason := why_not():
            print(f"cluster-hosts is left out: {reason}", file=sys.stderr)
        else:
            yield network(Path(folder))
