"""Every command on small and large inputs, with few and many patterns. See docs/benchmarks/commands.md."""

import random
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import workloads
from benchmarks.hosts import MPIEXEC
from benchmarks.measure import Table, figure, ratio
from benchmarks.processes import (
    GREPS,
    HAYRAKE,
    best_run,
    cached,
    cached_tree,
    checksum,
    in_any_order,
    in_order,
    require_greps,
    run,
    warm,
)

SIZES = {"100 B": 100, "100 kB": 100_000, "1 GB": 1_000_000_000}
COUNTS = (1, 1_000, 1_000_000)
# A peer is stopped once it has taken this many times as long as hayrake.
PATIENCE = 3
BUDGET = 0.3  # seconds, for the runs of one command


def count_lines(output: Any) -> int:
    return sum(block.count(b"\n") for block in iter(partial(output.read, 1 << 20), b""))


def sum_counts(output: Any) -> int:
    return sum(int(first) for line in output if (first := line.split()[0]).isdigit())


class Job(NamedTuple):
    """hayrake's words, each peer's flags for the same job, and what of their outputs must agree."""

    words: str
    peers: dict[str, str]
    digest: Callable[[Any], Any] = in_order
    launcher: tuple[str, ...] = ()


LINES = Job("grep -n", dict.fromkeys(GREPS, "-n"))
TREE = Job("grep -rn", dict.fromkeys(GREPS, "-rn") | {"ripgrep": "-n"}, in_any_order)
JOBS = {
    "`grep -n`": LINES,
    "`grep -n --matcher`": LINES._replace(words="grep -n --matcher"),
    "`find`": Job("find --kind=leftmost-longest --format=bed", dict.fromkeys(GREPS, "-Hob"), count_lines),
    "`count`": Job("count --kind=leftmost-longest", {"ripgrep": "--count-matches", "ugrep": "-co"}, sum_counts),
    "`replace`": Job("replace --with=X", {"ripgrep": "--passthru -rX"}),
    "`grep -n --mpi`, 2 ranks": LINES._replace(words="grep -n --mpi", launcher=(MPIEXEC, "-n", "2")),
}


def mixed_lines() -> list[bytes]:
    """Python's tests, its manual in HTML and a server's log, shuffled together in runs of 50 lines."""
    text = b"".join(workloads.haystack(name).read_bytes() for name in ("source", "html", "log"))
    lines = text.decode(errors="ignore").replace("\0", "").replace("\r", "").encode().splitlines(keepends=True)
    starts = random.Random(5).sample(range(0, len(lines), 50), len(lines) // 50)
    return [line for start in starts for line in lines[start : start + 50]]


def text(size: int) -> str:
    def blocks() -> list[bytes]:
        whole = b"".join(mixed_lines())
        return [whole] * (size // len(whole)) + [whole[: size % len(whole) - 1].decode(errors="ignore").encode(), b"\n"]

    return cached(f"mixed-{size}.txt", blocks)


def tree() -> str:
    """40,000 files, of every size from a line to a thousand, in folders three deep."""

    def files() -> Iterator[tuple[str, bytes]]:
        lines, rng = mixed_lines(), random.Random(6)
        for index in range(40_000):
            start = rng.randrange(len(lines))
            contents = b"".join(lines[start : start + int(1000 ** rng.random())])
            yield f"{index // 2000}/{index // 200}/{index // 20}/{index}.txt", contents

    return cached_tree("mixed-tree", files)


def pattern_list(count: int) -> str:
    """Up to 500 names from the tests, then addresses. Longest first, as ripgrep takes the first that fits."""

    def lines() -> list[bytes]:
        names = set(re.findall(rb"[A-Za-z_]\w{9,}", workloads.haystack("source").read_bytes()))
        chosen = random.Random(7).sample(sorted(names), 500) + workloads.addresses(count + 1000)
        patterns = chosen[:count] if count > 1 else [b"assertRaisesRegex"]
        return [pattern + b"\n" for pattern in sorted(patterns, key=len, reverse=True)]

    return cached(f"mixed-patterns-{count}.txt", lines)


def reference(job: Job, patterns: str, inputs: list[str]) -> int:
    """The digest of ripgrep's output, given all the time that it needs. That may be long, so it is kept."""
    command = [*GREPS["ripgrep"], *job.peers["ripgrep"].split(), "-f", patterns, *inputs]
    name = f"reference-{checksum(map(str.encode, command[1:])):08x}"
    return int(Path(cached(name, lambda: [b"%d" % run(command, 600, job.digest).digest])).read_bytes())


def race(job: Job, patterns: str, saved: str, path: str, piped: bool = False) -> str:
    """hayrake's milliseconds, and its lead over the fastest peer."""
    expected, inputs = reference(job, patterns, [path]), [] if piped else [path]
    time = partial(best_run, budget=BUDGET, digest=job.digest, piped=path if piped else "")
    source = [saved] if job.words.endswith("--matcher") else ["-f", patterns]
    ours = time([*job.launcher, HAYRAKE, *job.words.split(), *source, *inputs])
    assert ours.digest == expected, f"ripgrep and hayrake disagree on {job.words} {patterns} {path}"
    best = limit = PATIENCE * ours.seconds
    for name, flags in job.peers.items():
        best = min(best, time([*GREPS[name], *flags.split(), "-f", patterns, *inputs], best).seconds)
    return f"{figure(ours.seconds * 1e3)} ({'> ' * (best == limit)}{ratio(best / ours.seconds)})"


def rows() -> Iterator[tuple[str, str, Job, str, bool]]:
    """The command's name and the input's, the job, its input, and whether that comes through a pipe."""
    for name, job in JOBS.items():
        for label, size in SIZES.items():
            yield name, label, job, text(size), False
    yield "`grep -n`", "1 GB, piped", LINES, text(SIZES["1 GB"]), True
    yield "`grep -rn`", "40,000 files", TREE, tree(), False


def tables() -> Iterator[Table]:
    require_greps()
    table = Table("commands-grid", ["Command", "Input", *(f"{count:,} pattern{'s' * (count > 1)}" for count in COUNTS)])
    with tempfile.TemporaryDirectory() as folder:
        sources = [(pattern_list(count), f"{folder}/{count}") for count in COUNTS]
        builds = [best_run([HAYRAKE, "compile", "-f", patterns, "-o", saved]) for patterns, saved in sources]
        table.add("`compile`", "", *(figure(build.seconds * 1e3) for build in builds))
        for name, label, job, path, piped in rows():
            warm(path)
            table.add(name, label, *(race(job, *source, path, piped) for source in sources))
    yield table
