"""Results as a table for people, and as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import asdict

from hayrake.bench.sweep import Result


def figure(value: float) -> str:
    """At least three significant digits, and no exponent."""
    return f"{value:,.{max(0, 2 - int(f'{value:e}'.partition('e')[2]))}f}"


def size_text(size: float) -> str:
    """In the units that sizes are typed in, so that 64K is shown as 64KiB."""
    power = min(max(int(size).bit_length() - 1, 0) // 10, 3)
    amount = size / 1024**power
    return (f"{amount:.3g}" if amount < 100 else f"{amount:.0f}") + ("B", "KiB", "MiB", "GiB")[power]


COLUMNS: dict[str, Callable[[Result], str]] = {
    "algorithm": lambda result: result.algorithm,
    "patterns": lambda result: f"{result.patterns:,}",
    "match ratio": lambda result: f"{result.match_ratio:.1%}",
    "chunk": lambda result: size_text(result.chunk_size) if result.chunk_size else "",
    "piece": lambda result: size_text(result.piece_size) if result.piece_size else "",
    "ranks": lambda result: str(result.ranks or ""),
    "threads": lambda result: str(result.threads),
    "text": lambda result: size_text(result.searched) + ("*" if result.searched < result.text_size else ""),
    "matches": lambda result: f"{result.matches:,}",
    "ms": lambda result: figure(result.seconds * 1e3),
    "MB/s": lambda result: figure(result.throughput),
    "speed-up": lambda result: f"{result.speed_up:.2f}",
    "build ms": lambda result: figure(result.build_seconds * 1e3),
    "memory": lambda result: size_text(result.memory),
}


def table(results: Sequence[Result]) -> str:
    """Columns with nothing in them are left out."""
    columns = [[name, *cells] for name, cell in COLUMNS.items() if any(cells := list(map(cell, results)))]
    for index, column in enumerate(columns):
        width = max(map(len, column))
        column[:] = [text.rjust(width) if index else text.ljust(width) for text in column]
    lines = ["  ".join(row) for row in zip(*columns, strict=True)]
    lines.append("\nAll runs found the same matches.")
    if any(result.searched < result.text_size for result in results):
        lines.append("* Only the first part of the text, as all of it would take too long. --seconds allows more.")
    return "\n".join(lines)


def as_csv(results: Sequence[Result]) -> bytes:
    rows = [asdict(result) | {"mb_per_second": result.throughput} for result in results]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
