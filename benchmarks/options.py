"""What the options and the kinds of haystack cost, and what threads gain."""

import subprocess
import sys
import timeit
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from ahocorasick_rs import AhoCorasick, Implementation

from benchmarks import workloads
from benchmarks.measure import Table, best_time, rate, ratio
from hayrake import Matcher

WORDS = ["words-100", "words-1k", "words-10k", "words-100k", "dense"]


def option_costs() -> Table:
    table = Table("options", ["Workload", "Plain GB/s", "`ignore_case`", "`whole_words`", "ASCII `str`"])
    for name in ["one-word", *WORDS]:
        work = workloads.load(name)
        text = work.haystack.decode("ascii", "ignore")
        haystack, patterns = text.encode(), [pattern.decode() for pattern in work.patterns]

        def seconds(patterns: list, haystack: str | bytes, **options: bool) -> float:
            matcher = Matcher(patterns, threads=1, **options)
            return best_time(lambda: matcher.count(haystack))[0]

        plain = seconds(work.patterns, haystack)
        costs = [
            seconds(patterns, haystack, ignore_case=True),
            seconds(patterns, haystack, whole_words=True),
            seconds(patterns, text),
        ]
        table.add(name, rate(len(haystack), plain), *(ratio(cost / plain) for cost in costs))
    return table


def wide_strings() -> Table:
    table = Table("wide-str", ["Workload", "Widest character", "hayrake ms", "ahocorasick_rs ms", "Ratio"])
    for name, extra in [
        ("words-1k", "é"),
        ("words-1k", "🪁"),
        ("russian-1k", ""),
        ("russian-50k", ""),
        ("japanese-10k", ""),
    ]:
        work = workloads.load(name)
        text, patterns = work.haystack.decode(errors="ignore") + extra, [pattern.decode() for pattern in work.patterns]
        matcher, automaton = Matcher(patterns, threads=1), AhoCorasick(patterns, implementation=Implementation.DFA)
        ours, found = best_time(lambda: matcher.find_all(text))
        theirs, expected = best_time(lambda: automaton.find_matches_as_indexes(text, overlapping=True))
        assert found.tolist() == sorted((start, end, pattern) for pattern, start, end in expected)
        table.add(name, f"U+{ord(max(text)):04X}", f"{ours * 1e3:.1f}", f"{theirs * 1e3:.1f}", ratio(theirs / ours))
    return table


def short_strings() -> Table:
    table = Table("short-str", ["Workload", "Matches a call", "hayrake ns", "ahocorasick_rs ns", "Ratio"])
    for name in ["one-word", "words-10", *WORDS]:
        work = workloads.load(name)
        text, patterns = (
            work.haystack[5_000_000:5_060_000].decode("ascii", "replace"),
            [p.decode() for p in work.patterns],
        )
        lines = [text[at : at + 60] for at in range(0, len(text), 60)]
        names = {"lines": lines, "ours": Matcher(patterns).find_all}
        names["theirs"] = AhoCorasick(patterns, implementation=Implementation.DFA).find_matches_as_indexes
        ours, theirs = (
            min(timeit.repeat(f"for line in lines: {call}", globals=names, number=1, repeat=30)) / len(lines)
            for call in ("ours(line)", "theirs(line, True)")
        )
        matches = sum(len(names["ours"](line)) for line in lines)
        assert matches == sum(len(names["theirs"](line, True)) for line in lines)
        table.add(name, f"{matches / len(lines):.2f}", f"{ours * 1e9:.0f}", f"{theirs * 1e9:.0f}", ratio(theirs / ours))
    return table


def two_threads() -> Table:
    table = Table("threads", ["Workload", "One thread GB/s", "Two threads GB/s", "`count` gains", "`find_all` gains"])
    for name in [*WORDS, "firewall", "japanese-10k", "dna-100k", "signatures-50k"]:
        work = workloads.load(name)
        haystack = work.haystack
        matchers = [Matcher(work.patterns, ignore_case=work.ignore_case, threads=threads) for threads in (1, 2)]
        (one, expected), (two, count) = (best_time(lambda: matcher.count(haystack)) for matcher in matchers)
        (alone, _), (shared, _) = (best_time(lambda: matcher.find_all(haystack)) for matcher in matchers)
        assert count == expected
        table.add(name, rate(len(haystack), one), rate(len(haystack), two), ratio(one / two), ratio(alone / shared))
    return table


def default_over_single(matchers: list[Matcher], haystack: bytes) -> float:
    """Means of alternating calls, since the best time would hide the stalls. The median of five such ratios."""
    ratios = []
    for _ in range(5):
        totals = [0.0, 0.0]
        while sum(totals) < 0.06:
            for index, matcher in enumerate(matchers):
                began = perf_counter()
                matcher.count(haystack)
                totals[index] += perf_counter() - began
        ratios.append(totals[1] / totals[0])
    return median(ratios)


def default_threads() -> Table:
    sizes = [100, 10_000, 300_000, 1_000_000, 3_000_000, 10_000_000, 39_000_000]
    table = Table("default-threads", ["Workload", "Other core", *(f"{size:,} B" for size in sizes)])
    for name in ["words-100", "words-10k", "dense"]:
        work = workloads.load(name)
        matchers = [Matcher(work.patterns, threads=threads) for threads in (1, None)]
        for state, code in {"idle": "input()", "busy": "while True: pass"}.items():
            with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as neighbour:
                try:
                    table.add(
                        name, state, *(ratio(default_over_single(matchers, work.haystack[:size])) for size in sizes)
                    )
                finally:
                    neighbour.kill()
    return table


def tables() -> Iterator[Table]:
    for measure in (option_costs, wide_strings, short_strings, two_threads, default_threads):
        yield measure()
