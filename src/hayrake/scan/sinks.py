"""Sinks, and the selection among overlapping matches that comes before every one of them.

Selection is one pass in order, and carries its state from chunk to chunk, because a choice can depend on the far left:
think of `aa` in `aaaa...`.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Size, i64
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.layout import COUNT, EVERY, FIRST, LONGEST, SHORTEST, Span
from cython.cimports.hayrake.scan.matches import Matches, new_matches


def want_of(kind: str) -> cython.int:
    """What a finder must report at each start for this kind to choose from."""
    return {"overlapping": EVERY, "leftmost-longest": LONGEST, "leftmost-first": FIRST, "earliest-end": SHORTEST}[kind]


@cython.freelist(8)
@cython.no_gc
@cython.cclass
class Sink:
    """Counts the matches in `total`. Subclasses do more with them in `take`, on any thread but never two at once.

    A scan pauses once `total` reaches `limit`. With `selects` off, the sink gets each start's winner, unselected.
    """

    def __init__(self, want: cython.int, selects: cython.bint = True) -> None:
        open_sink(self, want)
        self.selects &= selects

    def accept(self, spans: pointer[Span], count: Size, frontier: i64) -> cython.int:
        """Take the next candidates, and leave `spans` in any state. No later one will start before `frontier`."""
        if self.selects:
            count = self.select_earliest(spans, count) if self.want == SHORTEST else self.select_leftmost(spans, count)
        if count:
            self.total += count
            self.take(spans, count)
        if self.undecided and self.candidate.end <= frontier:
            self.undecided, self.barrier = False, self.candidate.end
            self.total += 1
            self.take(cython.address(self.candidate), 1)
        return 0

    def select_leftmost(self, spans: pointer[Span], count: Size) -> Size:
        barrier: i64 = self.barrier
        kept: Size = 0
        index: Size = 0
        while index < count:
            if index + 32 < count and spans[index + 32].start < barrier:  # deep inside a long match
                index += 32
                continue
            span = spans[index]
            spans[kept] = span
            clear: i64 = span.start >= barrier
            barrier = max(barrier, span.end & -clear)
            kept += clear
            index += 1
        self.barrier = barrier
        return kept

    def select_earliest(self, spans: pointer[Span], count: Size) -> Size:
        """The `candidate` stays undecided while a match that starts inside it might end sooner."""
        kept: Size = 0
        for index in range(count):
            span = spans[index]
            if self.undecided and span.start >= self.candidate.end:
                spans[kept], self.undecided, self.barrier = self.candidate, False, self.candidate.end
                kept += 1
            if span.start >= self.barrier and (not self.undecided or span.end < self.candidate.end):
                self.candidate, self.undecided = span, True
        return kept

    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        return 0


def open_sink(sink: Sink, want: cython.int) -> Sink:
    sink.want, sink.selects, sink.limit = want, want != EVERY and want != COUNT, 1 << 62
    sink.total = sink.barrier = sink.undecided = 0
    return sink


@cython.cclass
class Collector(Sink):
    """Keeps the matches. Most short searches find none, and those share one empty result."""

    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        return self.matches.append(spans, count)

    def drain(self) -> Matches:
        """Hand over the matches so far, and start afresh."""
        self.total = 0
        if not self.matches.count and self.nothing is not None:
            return self.nothing
        matches = self.matches
        self.matches = new_matches(matches.distance_column is not None, matches.strand_column is not None)
        if not matches.count:
            self.nothing = matches
        return matches


def open_collector(sink: Collector, want: cython.int, finder: Finder) -> Collector:
    open_sink(sink, want)
    sink.matches = new_matches(finder.has_distances, finder.has_strands)
    return sink


@cython.final
@cython.cclass
class Tally(Sink):
    """Counts the matches of each pattern."""

    def __init__(self, want: cython.int, patterns: Size) -> None:
        open_sink(self, want)
        self.counts = zeros(8 * patterns)

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        counts = cython.cast(pointer[i64], self.counts.data)
        for index in range(count):
            counts[spans[index].pattern] += 1
        return 0

    def tolist(self) -> list[int]:
        """Of very many patterns, most have no match."""
        counts = cython.cast(pointer[i64], self.counts.data)
        listed = [0] * (self.counts.size // 8)
        for pattern in range(self.counts.size // 8):
            if counts[pattern]:
                listed[pattern] = counts[pattern]
        return listed
