"""What the grids of `library` and `inexact` share: racing a job against its peers, from 100 bytes to 1 GB."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from benchmarks.measure import best_time, figure, ratio

TINY, SMALL, LARGE = 100, 10**5, 10**9
HEADER = ["100 B", "Lead", "100 kB", "Lead", "1 GB", "Lead"]
COUNTS = (1, 1_000, 1_000_000)
SAMPLE = 10**7  # larger haystacks repeat this much text
ENOUGH = 0.01  # seconds to scale a time from
# The most seconds that a gigabyte may be expected to take, or else its time is scaled from less.
OUR_PATIENCE, THEIR_PATIENCE = 1.5, 0.5
STILL_IN_THE_RACE = 1.25  # a peer goes on to 1 GB if its time for a byte is within this factor of the best peer's


def repeats(size: int) -> int:
    return max(size // SAMPLE, 1)


@dataclass
class Entrant:
    """`run(data(size))` is timed, and `check(size, result)` must hold. It does one of the job's `passes`."""

    name: str
    data: Callable[[int], Any]
    run: Callable[[Any], Any]
    check: Callable[[int, Any], bool]
    passes: float = 1

    def seconds(self, size: int) -> float:
        run, data = self.run, self.data(size)
        # Two runs at least: a virtual machine can take seconds to supply a gigabyte that has lain idle.
        seconds, result = best_time(lambda: run(data), 1.0, 2 if size >= SAMPLE else 3)
        assert self.check(size, result), (self.name, size)
        if seconds < 1e-3:
            number = int(1e-3 / seconds)
            seconds = min(timeit.repeat("run(data)", repeat=7, number=number, globals=locals())) / number
        return seconds * self.passes

    def start(self) -> None:
        self.times = {size: self.seconds(size) for size in (TINY, SMALL)}
        self.pace, self.scaled = (self.times[SMALL] - self.times[TINY]) / SMALL, False

    def finish(self, patience: float) -> None:
        """Take ten times the text until that is enough to scale from. The fixed cost of a call is never scaled."""
        size, fixed = SMALL, self.times[TINY]
        while size < LARGE // 10 and self.pace * size < max(ENOUGH * self.passes, fixed):
            size *= 10
            self.pace = (self.seconds(size) - fixed) / size
        self.scaled = self.pace * LARGE > patience
        self.times[LARGE] = fixed + self.pace * LARGE if self.scaled else self.seconds(LARGE)


def duration(seconds: float) -> str:
    factor, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{figure(seconds * factor)} {unit}"


def race(ours: Entrant, peers: list[Entrant]) -> list[str]:
    """The cells under `HEADER`: hayrake's time, with `~` if it is scaled, and its lead over the fastest peer."""
    for entrant in (ours, *peers):
        entrant.start()
    ours.finish(OUR_PATIENCE)
    best_pace = min(peer.pace for peer in peers)
    for peer in [peer for peer in peers if peer.pace <= max(STILL_IN_THE_RACE * best_pace, best_pace)]:
        peer.finish(THEIR_PATIENCE)
    cells = []
    for size, seconds in ours.times.items():
        theirs, name = min((peer.times[size], peer.name) for peer in peers if size in peer.times)
        cells += ["~" * (ours.scaled and size == LARGE) + duration(seconds), f"{ratio(theirs / seconds)} {name}"]
    return cells
