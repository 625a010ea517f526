"""The command line as whole processes, beside ripgrep, ugrep and GNU grep. See docs/benchmarks/commands.md."""

import random
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks import workloads
from benchmarks.measure import Table, figure, ratio
from benchmarks.processes import (
    GREPS,
    HAYRAKE,
    best_run,
    cached,
    cached_tree,
    in_any_order,
    in_order,
    require_greps,
    run,
    warm,
)

# Seconds that a peer gets, until one has finished. After that none gets longer than the fastest so far.
PATIENCE = 8.0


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

    def files() -> Iterator[tuple[str, bytes]]:
        lines = english().splitlines(keepends=True)
        step = len(lines) // 2000
        for index in range(20_000):
            start = index % 2000 * step
            yield f"{index // 100:03}/{index:05}.log", b"".join(lines[start : start + step])

    return cached_tree("tree", files)


def race(table: Table, job: str, flags: str, *files: str) -> None:
    digest = in_any_order if flags.startswith("-r") else in_order
    warm(*files)
    ours = best_run([HAYRAKE, "grep", *flags.split(), "-f", *files], digest=digest)
    best, cells = PATIENCE, []
    for name, command in GREPS.items():
        theirs = flags.replace("-r", "-") if name == "ripgrep" else flags  # which always recurses
        result = best_run([*command, *theirs.split(), "-f", *files], best, digest=digest)
        if result.digest not in (None, ours.digest):
            # The reference is GNU grep, which the tests compare with. A peer that differs still counts.
            assert name == "ugrep", f"{name} and hayrake disagree on {job} {flags}"
        best = min(best, result.seconds)
        mark = "> " if result.digest is None else "" if result.digest == ours.digest else "≠ "
        cells.append(mark + figure(result.seconds))
    lead = ("> " if best == PATIENCE else "") + ratio(best / ours.seconds)
    table.add(job, f"`{flags}`", figure(ours.seconds), *cells, lead)


def greps() -> Table:
    table = Table("commands-grep", ["Job", "Flags", "hayrake, s", *(f"{name}, s" for name in GREPS), "Lead"])
    for count in (1_000, 100_000):
        for flags in ("-c", "-n", "-ciw", "-o", "-v"):
            race(table, f"{count:,} words, 400 MB", flags, word_list(count), text(10))
    race(table, "1,000,000 digests, 400 MB", "-xv", *digest_files())
    for count in (1, 10):
        for flags in ("-c", "-n"):
            race(table, f"{count} word{'s' * (count > 1)}, 2 GB", flags, word_list(count), text(50))
    race(table, "1 word, 20,000 files", "-rn", word_list(1), tree())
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
    warm(text(10))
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
    require_greps()
    yield start_up()
    yield floods()
    yield greps()
