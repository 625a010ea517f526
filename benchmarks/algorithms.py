"""The named algorithms: beside the DFA of ahocorasick_rs, on two threads, and beside `auto`."""

import mmap
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ahocorasick_rs import BytesAhoCorasick, Implementation

from benchmarks import workloads
from benchmarks.measure import Table, best_time, figure, rate, ratio
from hayrake import Matcher
from hayrake.bench import data, sweep
from hayrake.options import CLASSICAL_ALGORITHMS

SIZE = 16 << 20
# The DFA of a million digests takes too long to build.
MOST_DFA_PATTERNS = 100_000
SEVERAL_PASSES = ("naive", "kmp", "boyer-moore", "horspool", "rabin-karp")


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def build_dfa(patterns: list[bytes]) -> tuple[Any, float, int]:
    """A search function, the seconds to build it, and the memory that it holds."""
    before = resident_bytes()
    seconds, dfa = sweep.timed(lambda: BytesAhoCorasick(patterns, implementation=Implementation.DFA))
    return partial(dfa.find_matches_as_indexes, overlapping=True), seconds, resident_bytes() - before


def race(matcher: Matcher, dfa: Any, text: bytes) -> tuple[float, float]:
    ours, matches = best_time(lambda: matcher.find_all(text), 0.3)
    theirs, expected = best_time(lambda: dfa(text), 0.3)
    assert matches.tolist() == sorted((start, end, pattern) for pattern, start, end in expected)
    return ours, theirs


def head_body(patterns: list[bytes], text: bytes, dfa: Any, dfa_build: float, dfa_memory: int) -> Table:
    disjoint = Matcher(patterns, kind="leftmost-longest")
    text = data.with_match_ratio(disjoint, text, 0.32)
    assert abs(data.match_ratio(disjoint, text) - 0.32) < 0.01
    build, matcher = best_time(lambda: Matcher(patterns, algorithm="head-body", threads=1))
    ours, theirs = race(matcher, dfa, text)
    memory = sweep.memory_of(matcher)
    table = Table("head-body", ["Measure", "head-body", "DFA", "Advantage"])
    table.add("GB/s", rate(len(text), ours), rate(len(text), theirs), ratio(theirs / ours))
    table.add("Memory, MB", figure(memory / 1e6), figure(dfa_memory / 1e6), ratio(dfa_memory / memory))
    table.add("Build, ms", figure(build * 1e3), figure(dfa_build * 1e3), ratio(dfa_build / build))
    return table


def against_the_dfa() -> Iterator[Table]:
    table = Table("aho-corasick", ["Workload", "aho-corasick GB/s", "DFA GB/s", "Ratio", "Ratio, as a list"])
    for name in workloads.WORKLOADS:
        work = workloads.load(name)
        if len(work.patterns) < 100:
            continue
        text = work.haystack[:SIZE].lower() if work.ignore_case else work.haystack[:SIZE]
        patterns = work.patterns[:MOST_DFA_PATTERNS]
        dfa, build, memory = build_dfa(patterns)
        matcher = Matcher(patterns, algorithm="aho-corasick", threads=1)
        ours, theirs = race(matcher, dfa, text)
        listing, _ = best_time(matcher.find_all(text).tolist, 0.1)
        label = name if patterns == work.patterns else f"{name}, the first {len(patterns):,}"
        speeds = rate(len(text), ours), rate(len(text), theirs)
        table.add(label, *speeds, ratio(theirs / ours), ratio(theirs / (ours + listing)))
        if name == "signatures-50k":
            yield head_body(work.patterns, text, dfa, build, memory)
        del dfa
    yield table


def on_two_threads() -> Table:
    table = Table("algorithm-threads", ["Algorithm", "Workload", "One thread, GB/s", "Two threads, GB/s", "Speed-up"])
    for algorithm in ("auto", *CLASSICAL_ALGORITHMS):
        name = "one-word" if algorithm in SEVERAL_PASSES else "words-10k"
        work = workloads.load(name)
        text = work.haystack
        plan = sweep.Sweep(
            work.patterns, text, [algorithm], [len(work.patterns)], [len(text)], threads=[1, 2], seconds=1.5
        )
        one, two = sweep.run(plan)
        table.add(
            algorithm, name, rate(one.searched, one.seconds), rate(two.searched, two.seconds), ratio(two.speed_up)
        )
    return table


def auto_against_the_rest() -> Table:
    table = Table("algorithm-auto", ["Workload", "auto", *CLASSICAL_ALGORITHMS, "auto / best"])
    for name in workloads.WORKLOADS:
        work = workloads.load(name)
        text = memoryview(work.haystack)[:SIZE]
        build = partial(Matcher, work.patterns, ignore_case=work.ignore_case, threads=1)
        auto, speeds = build(), {}
        for algorithm in ("auto", *CLASSICAL_ALGORITHMS):
            matcher = build(algorithm=algorithm)
            part = text[: sweep.affordable_size(matcher, text, 0.06 if algorithm in SEVERAL_PASSES else 3)]
            seconds, count = best_time(partial(matcher.count, part), 0.05 if algorithm in SEVERAL_PASSES else 0.4)
            assert count == auto.count(part), (name, algorithm)
            speeds[algorithm] = len(part) / seconds / 1e6
        table.add(
            name, *map(figure, speeds.values()), ratio(speeds["auto"] / max(map(speeds.get, CLASSICAL_ALGORITHMS)))
        )
    return table


def tables() -> Iterator[Table]:
    yield from against_the_dfa()
    yield on_two_threads()
    yield auto_against_the_rest()
