"""The largest jobs, each at a tenth of its size and in full, in a process of its own so that its memory can be read."""

import multiprocessing
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import workloads
from benchmarks.measure import Table, figure, ratio
from hayrake import Matcher


def many_patterns(count: int) -> Callable[[], None]:
    digits = random.Random(1).randbytes(8 * count).hex().encode()

    def job() -> None:
        matcher = Matcher(digits[at : at + 16] for at in range(0, len(digits), 16))
        assert matcher.count(digits) >= count

    return job


def large_file(size: int, line_break: bytes = b"\n") -> Callable[[], None]:
    work = workloads.load("words-1k")
    with work.path.open("rb") as text:
        block = text.read(10_000_000).replace(b"\n", line_break)
    file = tempfile.NamedTemporaryFile(dir=workloads.CACHE)  # noqa: SIM115 (it lives as long as the job)
    file.writelines([block] * (size // len(block)))
    file.flush()
    matcher = Matcher(work.patterns)
    os.fsync(file.fileno())  # so that neither writing nor reading the disk is timed
    matcher.count(Path(file.name))

    def job() -> None:
        assert matcher.count(Path(file.name)) == matcher.count(block) * (size // len(block))

    return job


def one_line(size: int) -> Callable[[], None]:
    return large_file(size, b" ")


def many_matches(count: int) -> Callable[[], None]:
    def job() -> None:
        assert sum(Matcher(["a"] * 100).count_by_pattern("a" * (count // 100))) == count

    return job


def many_matchers(count: int) -> Callable[[], None]:
    def job() -> None:
        for number in range(count):
            matcher = Matcher([f"é{number}", "needle"], ignore_case=number % 2)
            assert len(matcher.find_all(f"a needle, é{number}").tolist()) == 2

    return job


JOBS = {
    "Build and search 10,000,000 patterns": (many_patterns, 10**7),
    "Count in a 5 GB file": (large_file, 5 * 10**9),
    "Count in a 1 GB line": (one_line, 10**9),
    "`count_by_pattern` of a billion matches": (many_matches, 10**9),
    "A million builds and searches": (many_matchers, 10**6),
}


def measure(prepare: Callable[[int], Callable[[], None]], size: int) -> tuple[float, float, float]:
    """The seconds by the clock, those of processor time outside the kernel, and the peak MB."""
    job = prepare(size)
    began, used = time.perf_counter(), os.times().user
    job()
    elapsed, used = time.perf_counter() - began, os.times().user - used
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return elapsed, used, int(peak.split()[1]) * 1024 / 1e6


def tables() -> Iterator[Table]:
    header = ["Job", "Seconds", "Against a tenth of it", "Outside the kernel", "Peak MB of the process", "At a tenth"]
    table = Table("scale", header)
    for name, (prepare, size) in JOBS.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            (short, light, little), (long, heavy, much) = pool.map(measure, [prepare] * 2, [size // 10, size])
        # The kernel counts processor time in ticks, which are too coarse for the shortest jobs.
        work = ratio(heavy / light) if light >= 0.1 else ""
        table.add(name, figure(long), ratio(long / short), work, figure(much), figure(little))
    yield table
