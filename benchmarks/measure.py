"""What every suite shares: a stopwatch, and tables that print as Markdown."""

import gc
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


def best_time(job: Callable[[], Any], budget: float = 0.4, most_runs: int = 30) -> tuple[float, Any]:
    """The shortest time of as many runs as fit in `budget` seconds, and the last result.

    A job gets at least two runs, unless one alone takes 25 budgets. The garbage collector is off, which helps
    the peers that return lists.
    """
    best, spent, result = float("inf"), 0.0, None
    gc.disable()
    try:
        for run in range(most_runs):
            result = None
            began = time.perf_counter()
            result = job()
            elapsed = time.perf_counter() - began
            best, spent = min(best, elapsed), spent + elapsed
            if spent > budget and (run > 0 or elapsed > 25 * budget):
                break
    finally:
        gc.enable()
    return best, result


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 0.001 else f"{value:.5f}"


def rate(size: int, seconds: float) -> str:
    """In GB/s, where a GB is 10^9 bytes."""
    return figure(size / seconds / 1e9)


def ratio(value: float) -> str:
    return f"{value:,.0f}x" if value >= 20 else f"{value:.1f}x" if value >= 2 else f"{value:.2f}x"


@dataclass
class Table:
    """`--record` writes it between `<!-- table: NAME -->` and `<!-- end -->`, wherever the docs have those."""

    name: str
    header: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, *cells: object) -> None:
        self.rows.append([str(cell) for cell in cells])
        print(f"{self.name}: {' | '.join(self.rows[-1])}", file=sys.stderr, flush=True)

    def __str__(self) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in [self.header, ["---"] * len(self.header), *self.rows])
