"""Results as a figure, with a panel for each setting that was swept and a line for each algorithm."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator

from hayrake.bench.report import figure, size_text
from hayrake.bench.sweep import Result
from hayrake.options import ALGORITHMS

FORMATS = ("png", "svg", "pdf")
# Each algorithm looks the same in every plot.
COLOURS = dict(zip(ALGORITHMS, ["black", "C7", "C2", "C3", "C4", "C5", "C6", "C0", "C1"], strict=True))
MARKERS = dict(zip(ALGORITHMS, "o*vs^<>DP", strict=True))
PANELS_IN_A_ROW = 3


@dataclass(frozen=True)
class Setting:
    """`name` is its field in a Result. While another setting varies, it is held at the value in the result with
    the greatest `hold`: by default, at its own greatest.
    """

    name: str
    label: str
    show: Callable[[float], str]
    phrase: str
    hold: Callable[[Result], float] | None = None


SETTINGS = [
    Setting("asked_ratio", "match ratio", lambda ratio: f"{100 * ratio:.3g}%", "{} matching"),
    Setting("patterns", "patterns", "{:,}".format, "patterns: {}"),
    Setting("text_size", "text size", size_text, "{} of text"),
    Setting("chunk_size", "chunk size", size_text, "{} chunks", attrgetter("throughput")),
    Setting("piece_size", "piece size", size_text, "{} pieces", attrgetter("throughput")),
    Setting("ranks", "ranks", str, "ranks: {}"),
    Setting("threads", "threads", str, "threads: {}", lambda result: -result.threads),
]
THREADS = SETTINGS[-1]


def image(results: Sequence[Result], format: str) -> bytes:
    swept = [setting for setting in SETTINGS if len(values_of(results, setting)) > 1]
    panels = [(setting, "throughput") for setting in swept]
    panels += [(setting, "speed_up") for setting in swept if setting.name in ("threads", "ranks")]
    panels += [(setting, "speed_up") for setting in swept if setting.name == "text_size" and THREADS in swept]
    count = max(len(panels), 1)
    rows = -(-count // PANELS_IN_A_ROW)
    columns = -(-count // rows)
    drawing = Figure(figsize=(max(4.4 * columns, 6), 3.6 * rows + 0.5), layout="constrained")
    for place, (setting, measure) in enumerate(panels, 1):
        draw_lines(drawing.add_subplot(rows, columns, place), results, setting, measure)
    if panels:
        lines, names = drawing.axes[0].get_legend_handles_labels()
        drawing.legend(lines, names, loc="outside lower center", ncols=4 * columns, frameon=False)
    else:
        draw_bars(drawing.add_subplot(), results)
    file = io.BytesIO()
    drawing.savefig(file, format=format, dpi=110)
    return file.getvalue()


def values_of(results: Sequence[Result], setting: Setting) -> set[float]:
    return {value for result in results if (value := getattr(result, setting.name)) is not None}


def hold_others(results: Sequence[Result], varied: Setting | None, measure: str) -> tuple[Sequence[Result], str]:
    """The results that differ in this setting alone, and a title that says where the others stand."""
    phrases = []
    for setting in SETTINGS:
        if setting is not varied and values_of(results, setting):
            own = attrgetter(setting.name)
            shows_gain = setting is THREADS and measure == "speed_up" and not results[0].ranks
            value = own(max(results, key=own if shows_gain else setting.hold or own))
            results = [result for result in results if own(result) == value]
            phrases.append(setting.phrase.format(setting.show(place_of(results[0], setting))))
    return results, ",\n".join(", ".join(phrases[at : at + 3]) for at in range(0, len(phrases), 3))


def place_of(result: Result, setting: Setting) -> float:
    """A match ratio is shown as it was measured."""
    return round(result.match_ratio, 3) if setting.name == "asked_ratio" else getattr(result, setting.name)


def draw_lines(axes: Axes, results: Sequence[Result], setting: Setting, measure: str) -> None:
    results, title = hold_others(results, setting, measure)
    for algorithm in dict.fromkeys(result.algorithm for result in results):
        line = sorted((result for result in results if result.algorithm == algorithm), key=attrgetter(setting.name))
        places, heights = [place_of(result, setting) for result in line], [getattr(result, measure) for result in line]
        axes.plot(places, heights, label=algorithm, color=COLOURS[algorithm], marker=MARKERS[algorithm], markersize=5)
    ticks = sorted({place_of(result, setting) for result in results})
    if setting.name != "asked_ratio":
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xticks(ticks)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: setting.show(type(ticks[0])(value))))
    heights = [getattr(result, measure) for result in results]
    if max(heights) > 50 * min(heights):
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(numticks=12))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(0, 1.08 * max(heights))
    axes.set(xlabel=setting.label, ylabel="MB/s" if measure == "throughput" else "speed-up")
    axes.set_title(title, fontsize="medium")
    axes.grid(alpha=0.3)


def draw_bars(axes: Axes, results: Sequence[Result]) -> None:
    names, speeds = [result.algorithm for result in results], [result.throughput for result in results]
    bars = axes.barh(names, speeds, color=[COLOURS[name] for name in names])
    axes.bar_label(bars, list(map(figure, speeds)), padding=3)
    axes.invert_yaxis()
    axes.set(xlabel="MB/s", xlim=(0, 1.15 * max(speeds)))
    axes.set_title(hold_others(results, None, "throughput")[1], fontsize="medium")
