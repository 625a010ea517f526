"""The README's chart, drawn from the table "count"."""

from pathlib import Path

import matplotlib.pyplot as plt

from benchmarks.measure import Table

OURS, THEIRS, INK = "#d9822b", "#8a94a0", "#444444"


def draw(table: Table, path: Path) -> None:
    *rows, _, limit = table.rows
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hayrake", "font.size": 9, "text.color": INK})
    figure, axes = plt.subplots(figsize=(8, 4.6), layout="constrained")
    for place, (_, _, _, ours, _, theirs, ratio) in enumerate(rows):
        speeds = float(ours), float(theirs)
        axes.plot(speeds, [place] * 2, color="#dddddd", linewidth=3, zorder=1)
        axes.annotate(ratio, (max(speeds), place), (7, 0), textcoords="offset points", va="center")
    for column, colour, label in [(5, THEIRS, "fastest peer"), (3, OURS, "hayrake")]:
        axes.scatter([float(row[column]) for row in rows], range(len(rows)), color=colour, label=label, zorder=2)
    axes.axvline(float(limit[3]), color=THEIRS, linestyle=":", label="memchr", zorder=0)
    axes.set(
        xscale="log",
        xlim=(0.01, 130),
        ylim=(len(rows) - 0.4, -0.6),
        xlabel="GB/s on one core, counting every occurrence",
    )
    axes.set_yticks(range(len(rows)), [row[0] for row in rows])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, metadata={"Date": None})
