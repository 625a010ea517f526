"""Inputs made to defeat a filter, beside the DFA of ahocorasick_rs, which they cannot slow down much."""

import random
from collections.abc import Callable, Iterator

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from benchmarks.measure import Table, best_time, rate, ratio
from hayrake import Matcher

SIZE = 2_000_000
PREFIX = b"https://downloads.example.org/files/releases/stable/" * 4


def repeated(unit: bytes) -> Callable[[int], bytes]:
    return lambda size: (unit * (size // len(unit) + 1))[:size]


def two_letters(size: int, seed: int = 1) -> bytes:
    return random.Random(seed).randbytes(size).translate(b"ab" * 128)


def numbered(size: int) -> bytes:
    return b"".join(b"ID%07d " % (number * 7 % 400_000) for number in range(size // 10))


CASES: dict[str, tuple[Callable[[], list[bytes]], Callable[[int], bytes]]] = {
    "`a` to `a`×1000, on a run of `a`": (lambda: [b"a" * n for n in range(1, 1001)], repeated(b"a")),
    "periodic patterns that just miss": (lambda: [b"ab" * n + b"b" for n in range(5, 500)], repeated(b"ab")),
    "periodic patterns that match": (lambda: [b"abc" * n + b"ab"[: n % 3] for n in range(5, 300)], repeated(b"abc")),
    "a 20,000-byte near miss": (lambda: [b"a" * 10_000 + b"b" + b"a" * 9_999], repeated(b"a")),
    "a 20,000-byte match everywhere": (lambda: [b"a" * 20_000], repeated(b"a")),
    "5,000 with one long prefix": (lambda: [PREFIX + b"%d" % n for n in range(5_000)], repeated(PREFIX)),
    "5,000 that begin `a`×200": (lambda: [b"a" * 200 + b"%d" % n for n in range(5_000)], repeated(b"a")),
    "10,000 over two letters": (lambda: [two_letters(12 + n % 29, n) for n in range(10_000)], two_letters),
    "200,000 sequential IDs": (lambda: [b"ID%07d" % n for n in range(200_000)], numbered),
}


def tables() -> Iterator[Table]:
    header = ["Input", "hayrake GB/s", "DFA GB/s", "Ratio", "Time for 10x the text", "Build ms", "First search ms"]
    table = Table("hostile", header)
    for name, (make_patterns, make_text) in CASES.items():
        patterns, small, large = make_patterns(), make_text(SIZE), make_text(10 * SIZE)
        # Leftmost-longest, since the DFA has no way to count a billion overlapping matches but to list them.
        build, matcher = best_time(lambda: Matcher(patterns, kind="leftmost-longest", threads=1), 0.1)
        first, _ = best_time(lambda: matcher.count(small), most_runs=1)
        ours, count = best_time(lambda: matcher.count(small))
        tenfold, _ = best_time(lambda: matcher.count(large))
        dfa = BytesAhoCorasick(patterns, matchkind=MatchKind.LeftmostLongest, implementation=Implementation.DFA)
        theirs, matches = best_time(lambda: dfa.find_matches_as_indexes(small))
        assert count == len(matches), name
        speeds = rate(SIZE, ours), rate(SIZE, theirs), ratio(theirs / ours)
        table.add(name, *speeds, ratio(tenfold / ours), f"{build * 1e3:.1f}", f"{first * 1e3:.1f}")
    yield table
