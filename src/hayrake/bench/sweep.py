"""Times `count` under every combination of settings, and checks that every run finds the same matches."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import islice, product
from typing import Any

from hayrake import Matcher
from hayrake.bench import data

FIRST_TRIAL_SIZE = 256
FEWEST_RUNS = 3
# Beyond these, matches are compared by their number for each pattern.
MATCHES_COMPARED = 10_000


class DisagreementError(RuntimeError):
    """Two runs found different matches."""


@dataclass(frozen=True)
class Sweep:
    """The settings to combine. A match ratio of None leaves the text as it is, and a size of None is the default.

    `threads` and `ranks` start with 1. `options` go to every Matcher.
    `seconds` is roughly the time to spend on one result.
    """

    patterns: Sequence[Any]
    text: bytes
    algorithms: Sequence[str]
    dictionary_sizes: Sequence[int]
    text_sizes: Sequence[int]
    match_ratios: Sequence[float | None] = (None,)
    chunk_sizes: Sequence[int | None] = (None,)
    threads: Sequence[int] = (1,)
    options: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.3
    ranks: Sequence[int] = (1,)
    piece_sizes: Sequence[int | None] = (None,)
    ship: bool = False

    def __len__(self) -> int:
        axes = self.algorithms, self.dictionary_sizes, self.text_sizes, self.match_ratios, self.chunk_sizes
        return math.prod(map(len, axes)) * len(self.piece_sizes) * len(self.ranks) * len(self.threads)


@dataclass(frozen=True)
class Result:
    algorithm: str
    patterns: int
    text_size: int
    asked_ratio: float | None
    match_ratio: float
    build_seconds: float
    memory: int
    chunk_size: int | None = None
    piece_size: int | None = None
    ranks: int | None = None
    threads: int = 1
    searched: int = 0  # less than `text_size` if the whole text would have taken too long
    matches: int = 0
    seconds: float = 0
    speed_up: float = 1

    @property
    def throughput(self) -> float:
        """In MB/s."""
        return self.searched / self.seconds / 1e6


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result


def counting_time(matcher: Matcher, text: memoryview) -> float:
    return timed(lambda: matcher.count(text))[0]


def shortest_times(jobs: Sequence[Callable[[], float]], seconds: float) -> list[float]:
    """Each job returns its time. They take turns, so that a change in the machine's load falls on all of them."""
    best, runs, deadline = [math.inf] * len(jobs), 0, time.perf_counter() + seconds * len(jobs)
    while runs < FEWEST_RUNS or time.perf_counter() < deadline:
        best, runs = [min(before, job()) for before, job in zip(best, jobs, strict=True)], runs + 1
    return best


def affordable_size(matcher: Matcher, text: memoryview, seconds: float) -> int:
    """How much of the text one thread can search a few times in about this long."""
    size = FIRST_TRIAL_SIZE
    while size < len(text):
        # A first search also pays for memory and lazy tables, so it alone proves nothing.
        if all(counting_time(matcher, text[:size]) > max(seconds / FEWEST_RUNS / 2, 1e-3) for _ in range(2)):
            return size
        size *= 2
    return len(text)


def findings(matcher: Matcher, text: memoryview) -> tuple[list[int], list[Any]]:
    return matcher.count_by_pattern(text), list(islice(matcher.find_iter(text), MATCHES_COMPARED))


def findings_in_first(matcher: Matcher, text: bytes, size: int) -> tuple[list[int], list[Any]]:
    return findings(matcher, memoryview(text)[:size])


def check(row: Result, agrees: bool) -> None:
    if not agrees:
        raise DisagreementError(f"this run and auto found different matches, which is a fault in hayrake: {row}")


def time_threads(
    sweep: Sweep, matcher: Matcher, text: memoryview, expected: Callable[[int], Any], row: Result
) -> Iterator[Result]:
    """Finish `row` for each chunk size and number of threads. `expected(n)` is the findings in the first n bytes."""
    for chunk_size in sweep.chunk_sizes:
        tuned = [matcher._tuned(threads, chunk_size or 0) for threads in sweep.threads]
        part = text[: affordable_size(tuned[0], text, sweep.seconds)]
        row = replace(row, chunk_size=chunk_size, searched=len(part), matches=sum(expected(len(part))[0]))
        rows = [replace(row, threads=threads) for threads in sweep.threads]
        for each, searcher in zip(rows, tuned, strict=True):
            check(each, findings(searcher, part) == expected(len(part)) and searcher.count(part) == row.matches)
        times = shortest_times([partial(counting_time, searcher, part) for searcher in tuned], sweep.seconds)
        for each, seconds in zip(rows, times, strict=True):
            yield replace(each, seconds=seconds, speed_up=times[0] / seconds)


def run(sweep: Sweep, time_rows: Callable[..., Iterator[Result]] = time_threads) -> Iterator[Result]:
    for count in sweep.dictionary_sizes:
        build = partial(Matcher, data.some_of(sweep.patterns, count), **sweep.options, threads=1)
        reference, disjoint = build(), build(kind="leftmost-longest")
        built = {algorithm: timed_build(build, algorithm) for algorithm in sweep.algorithms}
        for size, ratio in product(sweep.text_sizes, sweep.match_ratios):
            text = sweep.text[:size] if ratio is None else data.with_match_ratio(disjoint, sweep.text[:size], ratio)
            true_ratio = data.match_ratio(disjoint, text)
            expected = cache(partial(findings_in_first, reference, text))
            for algorithm, (build_seconds, matcher) in built.items():
                row = Result(algorithm, count, size, ratio, true_ratio, build_seconds, memory_of(matcher))
                yield from time_rows(sweep, matcher, memoryview(text), expected, row)


def timed_build(build: Callable[..., Matcher], algorithm: str) -> tuple[float, Matcher]:
    Matcher(["loads the engine's modules"], algorithm=algorithm)
    return timed(partial(build, algorithm=algorithm))


def memory_of(matcher: Matcher) -> int:
    """The bytes of its patterns and tables."""
    return int(matcher.explain().partition("memory: ")[2].split()[0].replace(",", ""))
