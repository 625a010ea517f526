"""The command line as whole processes, beside ripgrep, ugrep and GNU grep. See docs/benchmarks/commands.md."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import workloads
from benchmarks.measure import Table, figure, ratio

HAYRAKE = str(Path(sys.executable).with_name("hayrake"))
PEERS = {
    "ripgrep": [os.environ.get("RIPGREP", "rg"), "--no-config", "-uu", "-F"],
    "ugrep": ["ugrep", "-F"],
    "GNU grep": ["grep", "-F"],
}
ENVIRONMENT = os.environ | {"LC_ALL": "C.UTF-8"}
# Seconds that a peer gets, until one has finished. After that none gets longer than the fastest so far.
PATIENCE = 8.0


class Run(NamedTuple):
    seconds: float
    digest: int | None  # of the output; None if it was stopped


def run(command: list[str], limit: float = 120, any_order: bool = False) -> Run:
    """The output goes to a file, as the greps stop early when it goes to /dev/null."""
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, env=ENVIRONMENT)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        process.wait()
        seconds = time.perf_counter() - began
        timer.cancel()
        if process.returncode not in (0, 1):
            assert seconds >= limit, f"{command} failed"
            return Run(limit, None)
        output.seek(0)
        digest = 0
        for block in sorted(output) if any_order else iter(partial(output.read, 1 << 20), b""):
            digest = zlib.crc32(block, digest)
    return Run(seconds, digest)


def best_run(command: list[str], limit: float = 120, any_order: bool = False) -> Run:
    """The fastest of up to five runs, which stop once they have taken a second."""
    runs = [run(command, limit, any_order)]
    while len(runs) < 5 and sum(each.seconds for each in runs) < 1:
        runs.append(run(command, limit, any_order))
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


def english() -> bytes:
    """Without its few invalid bytes, on which the greps disagree."""
    return workloads.haystack("english").read_bytes().decode(errors="ignore").encode()


def text(copies: int) -> str:
    return cached(f"english-{copies}.txt", lambda: [english()] * copies)


def word_list(count: int) -> str:
    """Longest first, so that ripgrep's leftmost-first matches are grep's leftmost-longest."""
    words = lambda: [b"together"] if count == 1 else workloads.words(count, 6)  # noqa: E731
    return cached(f"words-{count}.txt", lambda: [word + b"\n" for word in sorted(words(), key=len, reverse=True)])


def digest_files() -> list[str]:
    """A million digests, and 400 MB of digests of which one in ten is among them."""

    def lines() -> Iterator[bytes]:
        rng, known = random.Random(2), workloads.digests(1_000_000)
        for index in range(400_000_000 // 33):
            yield (rng.randbytes(16).hex().encode() if index % 10 else rng.choice(known)) + b"\n"

    known = cached("digests-known.txt", lambda: [digest + b"\n" for digest in workloads.digests(1_000_000)])
    return [known, cached("digests-all.txt", lines)]


def tree() -> str:
    """The 400 MB, as 20,000 files in 200 directories."""
    root = workloads.CACHE / "commands" / "tree"
    if not root.exists():
        lines = english().splitlines(keepends=True)
        step = len(lines) // 2000
        for index in range(20_000):
            path = root.with_suffix(".tmp") / f"{index // 100:03}" / f"{index:05}.log"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"".join(lines[index % 2000 * step : (index % 2000 + 1) * step]))
        root.with_suffix(".tmp").rename(root)
        os.sync()
    return str(root)


def race(table: Table, job: str, flags: str, *files: str) -> None:
    recursive = flags.startswith("-r")
    run([HAYRAKE, "count", "-r", "absent-word", *files])  # brings them into the page cache
    ours = best_run([HAYRAKE, "grep", *flags.split(), "-f", *files], any_order=recursive)
    best, cells = PATIENCE, []
    for name, command in PEERS.items():
        theirs = flags.replace("-r", "-") if name == "ripgrep" else flags  # which always recurses
        result = best_run([*command, *theirs.split(), "-f", *files], best, recursive)
        if result.digest not in (None, ours.digest):
            # The reference is GNU grep, which the tests compare with. A peer that differs still counts.
            assert name == "ugrep", f"{name} and hayrake disagree on {job} {flags}"
        best = min(best, result.seconds)
        mark = "> " if result.digest is None else "" if result.digest == ours.digest else "≠ "
        cells.append(mark + figure(result.seconds))
    lead = ("> " if best == PATIENCE else "") + ratio(best / ours.seconds)
    table.add(job, f"`{flags}`", figure(ours.seconds), *cells, lead)


def greps() -> Table:
    table = Table("commands-grep", ["Job", "Flags", "hayrake, s", *(f"{name}, s" for name in PEERS), "Lead"])
    for count in (1_000, 100_000):
        for flags in ("-c", "-n", "-ciw", "-o", "-v"):
            race(table, f"{count:,} words, 400 MB", flags, word_list(count), text(10))
    race(table, "1,000,000 digests, 400 MB", "-xv", *digest_files())
    for count in (1, 10):
        for flags in ("-c", "-n"):
            race(table, f"{count} word{'s' * (count > 1)}, 2 GB", flags, word_list(count), text(50))
    race(table, "1,000 words, 20,000 files", "-rn", word_list(1_000), tree())
    return table


def start_up() -> Table:
    table = Table("commands-start", ["Command, on a one-line file", "ms", "Times `python -c pass`"])
    line = cached("one-line.txt", lambda: [b"a needle in the hay\n"])
    commands = {"python -c pass": [sys.executable, "-c", "pass"]}
    commands |= {f"hayrake {name} needle": [HAYRAKE, name, "needle", line] for name in ("grep", "find", "count")}
    rounds = [[run(command).seconds for command in commands.values()] for _ in range(40)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, times, strict=True):
        table.add(f"`{name}`", figure(seconds * 1e3), f"{seconds / times[0]:.2f}")
    return table


def floods() -> Table:
    table = Table("commands-output", ["Command, on 400 MB", "Lines printed", "s", "ns a line", "Peak memory, MB"])
    run([HAYRAKE, "count", "absent-word", text(10)])
    for words in ("grep -nv together", "grep -ob s", "find s", "find --format jsonl --fields line,start,match s"):
        command = [HAYRAKE, *words.split(), text(10)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            lines = sum(block.count(b"\n") for block in iter(partial(process.stdout.read, 1 << 20), b""))
        result = best_run(command)
        # A child's peak starts from its parent's size, so a small parent measures it.
        script = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL); "
        script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss / 1e3)"
        peak = float(subprocess.check_output([sys.executable, "-c", script, *command]))
        table.add(
            f"`{words}`", f"{lines:,}", figure(result.seconds), figure(result.seconds / lines * 1e9), figure(peak)
        )
    return table


def tables() -> Iterator[Table]:
    if missing := [command[0] for command in PEERS.values() if not shutil.which(command[0])]:
        sys.exit(f"install {' and '.join(missing)}; RIPGREP may give ripgrep's path")
    yield start_up()
    yield floods()
    yield greps()
