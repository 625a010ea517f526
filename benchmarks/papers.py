"""The papers' experiments. It runs the `hayrake bench` commands in docs/papers.md, as they are written there.

`python -m benchmarks.papers` writes their input files into the current folder.
"""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks import workloads
from benchmarks.measure import Table, figure

DOCS = Path(__file__).parent.parent / "docs"
Row = dict[str, Any]


def write_inputs(folder: Path) -> None:
    signatures = workloads.load("signatures-50k")
    (folder / "signatures.hex").write_text("".join(f"{pattern.hex()}\n" for pattern in signatures.patterns))
    shutil.copy(signatures.path, folder / "library.bin")
    shutil.copy(workloads.haystack("english"), folder / "english.txt")


def experiment(name: str, folder: Path) -> list[Row]:
    """The results of the command that writes NAME.csv. With --record, its plot goes into the docs."""
    commands = (DOCS / "papers.md").read_text().replace("\\\n", "").splitlines()
    (command,) = [line for line in commands if re.search(rf"hayrake bench .*--csv {name}\.csv", line)]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(command, shell=True, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)
    if "--plot" in command and "--record" in sys.argv:
        shutil.copy(folder / f"{name}.png", DOCS / "plots")
    with open(folder / f"{name}.csv") as file:
        rows = csv.DictReader(file)
        return [{key: text if key == "algorithm" else float(text or 0) for key, text in row.items()} for row in rows]


def pivot(
    name: str, rows: list[Row], titles: list[str], place: Callable[[Row], tuple], cell: Callable[[Row], str]
) -> Table:
    """A line for each place, and a column for each algorithm."""
    cells = {(place(row), row["algorithm"]): cell(row) for row in rows}
    algorithms = list(dict.fromkeys(row["algorithm"] for row in rows))
    table = Table(name, [*titles, *algorithms])
    for line in dict.fromkeys(map(place, rows)):
        table.add(*line, *(cells[line, algorithm] for algorithm in algorithms))
    return table


def whole(*fields: str) -> Callable[[Row], tuple]:
    return lambda row: tuple(f"{row[field]:,.0f}" for field in fields)


def time_and_gain(row: Row) -> str:
    return figure(row["seconds"] * 1e3) + (f" ({row['speed_up']:.2f}x)" if row["threads"] > 1 else "")


def speed_and_gain(row: Row) -> str:
    return figure(row["mb_per_second"]) + (f" ({row['speed_up']:.2f}x)" if row["ranks"] > 1 else "")


def shared_memory(folder: Path) -> Iterator[Table]:
    for name in ("absent", "present"):
        yield pivot(f"paper-{name}", experiment(name, folder), ["Threads"], whole("threads"), time_and_gain)
    rows = [row for row in experiment("scaling", folder) if row["threads"] == 2]
    yield pivot(
        "paper-scaling",
        rows,
        ["Text, bytes"],
        whole("text_size"),
        lambda row: f"{figure(row['seconds'] * row['speed_up'] * 1e6)} µs: {row['speed_up']:.2f}x",
    )


def head_body(folder: Path) -> Iterator[Table]:
    rows = experiment("head-body", folder)
    yield pivot(
        "paper-head-body",
        rows,
        ["Patterns", "Match ratio"],
        lambda row: (*whole("patterns")(row), f"{row['match_ratio']:.0%}"),
        speed_and_gain,
    )
    yield pivot(
        "paper-head-body-size",
        rows,
        ["Patterns"],
        whole("patterns"),
        lambda row: f"{figure(row['memory'] / 1e6)} MB, {figure(row['build_seconds'] * 1e3)} ms",
    )
    rows = experiment("ranks", folder)
    yield pivot("paper-ranks", rows, ["Piece, bytes", "Ranks"], whole("piece_size", "ranks"), speed_and_gain)


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        yield from shared_memory(Path(folder))
        yield from head_body(Path(folder))


if __name__ == "__main__":
    write_inputs(Path())
