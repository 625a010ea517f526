"""The other libraries, each in every mode that might be its best. The fastest that is right counts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import ahocorasick
import ahocorasick_rs
import daachorse
import stringzilla

from benchmarks import hyperscan

# A full DFA needs up to a kilobyte for each byte of the patterns.
MOST_DFA_BYTES = 4_000_000
# StringZilla takes one pattern a pass.
MOST_PASSES = 100


@dataclass(frozen=True)
class Mode:
    """`build(patterns)` gives a function from a haystack to a list of matches, or to their number."""

    peer: str
    kind: str
    build: Callable[..., Callable[[Any], Any]]
    lists: bool = True
    takes_str: bool = False


def build_ahocorasick_rs(implementation: Any, kind: Any, patterns: list[bytes]) -> Callable[[bytes], Any]:
    automaton = ahocorasick_rs.BytesAhoCorasick(patterns, matchkind=kind, implementation=implementation)
    return partial(automaton.find_matches_as_indexes, overlapping=kind == ahocorasick_rs.MatchKind.Standard)


def build_daachorse(kind: int, patterns: list[bytes]) -> Callable[[bytes], Any]:
    automaton = daachorse.DoubleArrayAhoCorasick(patterns, kind)
    return automaton.find_overlapping if kind == daachorse.MATCH_KIND_STANDARD else automaton.find


def build_pyahocorasick(method: str, patterns: list[bytes]) -> Callable[[str], Any]:
    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    for index, pattern in enumerate(patterns):
        automaton.add_word(pattern.decode("latin-1"), index)
    automaton.make_automaton()
    return lambda haystack: list(getattr(automaton, method)(haystack))


def build_stringzilla(patterns: list[bytes]) -> Callable[[bytes], int]:
    return lambda haystack: sum(stringzilla.count(haystack, pattern, allowoverlap=True) for pattern in patterns)


def modes(patterns: list[bytes]) -> Iterator[Mode]:
    yield Mode("Hyperscan", "overlapping", hyperscan.counter, lists=False)
    if len(patterns) <= MOST_PASSES:
        yield Mode("StringZilla", "overlapping", build_stringzilla, lists=False)
    implementations = [ahocorasick_rs.Implementation.ContiguousNFA]
    if sum(map(len, patterns)) <= MOST_DFA_BYTES:
        implementations.append(ahocorasick_rs.Implementation.DFA)
    for kind, theirs, daac, method in [
        ("overlapping", ahocorasick_rs.MatchKind.Standard, daachorse.MATCH_KIND_STANDARD, "iter"),
        (
            "leftmost-longest",
            ahocorasick_rs.MatchKind.LeftmostLongest,
            daachorse.MATCH_KIND_LEFTMOST_LONGEST,
            "iter_long",
        ),
    ]:
        for implementation in implementations:
            yield Mode("ahocorasick_rs", kind, partial(build_ahocorasick_rs, implementation, theirs))
        yield Mode("daachorse", kind, partial(build_daachorse, daac))
        yield Mode("pyahocorasick", kind, partial(build_pyahocorasick, method), takes_str=True)
