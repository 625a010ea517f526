# mypy: no-strict-optional
"""The searchers that report matches: each candidate, or how many there are of each pattern."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings, pack
from cython.cimports.hayrake.base.types import Size, i32, i64, store32
from cython.cimports.hayrake.jobs.layout import CANDIDATES, LINE_EXCERPT, MATCH_EXCERPT, NEWLINE, SEQUENCE, TALLIES
from cython.cimports.hayrake.jobs.searcher import Searcher, after_last_byte, next_byte
from cython.cimports.hayrake.scan.layout import EVERY, Span
from cython.cimports.hayrake.scan.source import row_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

# Matches that lie closer than this share an excerpt.
EXCERPT_GAP = cython.declare(Size, 64)


@cython.cclass
class CandidateSearcher(Searcher):
    """Reports the winner at each start, or every occurrence. Selection depends on earlier pieces, so it comes later.

    `details` may ask for each one's "line" number, the "match" itself and the "text" of its line.
    """

    excerpt: cython.int
    headers: Strings  # of the sequences in hand
    row: Size

    def __init__(self, matcher: Any, details: Collection[str] = ()) -> None:
        super().__init__(matcher, matcher._want)
        self.selects, self.numbers_lines, self.whole_lines = False, "line" in details, "text" in details
        self.excerpt = LINE_EXCERPT if "text" in details else MATCH_EXCERPT if "match" in details else 0

    def search_sequences(
        self, bases: bytes, first: Size, offsets: Any, headers: list[str], start: Size, stop: Size, origin: i64
    ) -> None:
        """Search a window of a batch of sequences that lie end to end. No match leaves its own.

        All places count from the start of the batch, which is at `origin`, and `bases` is its part from `first`.
        """
        self.headers, self.row = pack(headers, "header"), -1
        block = pack([offsets.tobytes()], "offset").text
        bounds = cython.cast(pointer[i64], block.data)
        self.window.bounds, self.window.rows = bounds, self.headers.count
        for index in range(self.window.rows + 1):
            bounds[index] -= first
        try:
            self.search(bases, start - first, stop - first, origin + first)
        finally:
            self.window.bounds, self.window.rows = cython.NULL, 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        """Emit the spans in groups that share a sequence, a line and an excerpt, as far as those matter."""
        text, origin = self.window.data, self.window.origin
        line_end: Size = -1
        first: Size = 0
        while first < count:
            start: Size = spans[first].start - origin
            end: Size = start
            limit: Size = self.enter_sequence(start) if self.window.rows else self.window.length
            if self.numbers_lines or self.whole_lines:
                line_end = line_end if start <= line_end else next_byte(text, start, self.window.length, NEWLINE)
                limit = min(limit, line_end + 1)
            if self.excerpt == LINE_EXCERPT:
                start, end = after_last_byte(text, 0, start, NEWLINE), line_end
            last: Size = first
            while last < count and spans[last].start - origin < limit:
                if self.excerpt == MATCH_EXCERPT and spans[last].start - origin > end + EXCERPT_GAP:
                    break
                end = max(end, spans[last].end - origin)
                last += 1
            size: Size = end - start if self.excerpt else 0
            self.emit(CANDIDATES, origin + start, self.line_at(start), text + start, size, spans + first, last - first)
            first = last
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def enter_sequence(self, position: Size) -> Size:
        """Name the sequence at `position`, if that is new, and return where it ends."""
        bounds = self.window.bounds
        if self.row < 0 or position >= bounds[self.row + 1]:
            self.row = row_at(bounds, self.window.rows, max(self.row, 0), position)
            header = self.headers.data + self.headers.bounds[self.row]
            size: Size = self.headers.bounds[self.row + 1] - self.headers.bounds[self.row]
            size = next_byte(header, 0, next_byte(header, 0, size, ord(" ")), ord("\t"))
            self.emit(SEQUENCE, self.window.origin + bounds[self.row], 0, header, size, cython.NULL, 0)
        return bounds[self.row + 1]


@cython.final
@cython.cclass
class TallySearcher(CandidateSearcher):
    """Counts every occurrence where it is found, as no selection follows."""

    counts: Block
    seen: Block  # the patterns whose count is not zero

    def __init__(self, matcher: Any) -> None:
        super().__init__(matcher)
        self.counts, self.seen = zeros(8 * len(matcher._patterns)), zeros(0)

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        counts = cython.cast(pointer[i64], self.counts.data)
        for index in range(count):
            if not counts[spans[index].pattern]:
                store32(self.seen.extend(4), spans[index].pattern)
            counts[spans[index].pattern] += 1
        return 0

    def drain(self) -> Block:
        counts, seen = cython.cast(pointer[i64], self.counts.data), cython.cast(pointer[i32], self.seen.data)
        count: Size = self.seen.size // 4
        block = zeros(count * cython.sizeof(Span))
        tallies = cython.cast(pointer[Span], block.data)
        for index in range(count):
            tallies[index] = Span(counts[seen[index]], 0, seen[index], 0, 0)
            counts[seen[index]] = 0
        self.seen.size = 0
        self.emit(TALLIES, 0, 0, cython.NULL, 0, tallies, count)
        return Searcher.drain(self)


def counting_searcher(matcher: Any) -> Searcher:
    """The searcher whose results a `Counter` takes."""
    return TallySearcher(matcher) if matcher._want == EVERY else CandidateSearcher(matcher)
