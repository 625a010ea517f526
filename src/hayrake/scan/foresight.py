"""`Foresight`: which matches at the very end of a stream are certain already.

The scan stops short of the starts that more text could change. The rest is searched as if it had ended, and
those matches count that no *open* start can upset: one where a key may yet complete, or fail its word test.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Bytes, Size, i64
from cython.cimports.hayrake.scan.chunk import Chunk
from cython.cimports.hayrake.scan.exact import ExactFinder
from cython.cimports.hayrake.scan.layout import EVERY, FIRST, SHORTEST, Span
from cython.cimports.hayrake.scan.prospects import ANY_KEY
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.sinks import Sink, open_sink
from cython.cimports.hayrake.scan.source import Source

MANY = cython.declare(Size, 100)  # matches


@cython.final
@cython.cclass
class Foresight(Sink):
    """For exact search. The end of a match is unsettled if it is `at_end`, or `at_dot` before a last full stop."""

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        return self.spans.append(spans, count * cython.sizeof(Span))

    def foresee(self, tail: Source, sink: Sink) -> Size:
        """How many of `spans` are sure to be the sink's next matches. `tail` is all that it has not been given."""
        stop: Size = tail.stop
        start: Size = tail.start
        end: i64 = tail.origin + stop
        growth: Size = 4 if tail.width or self.finder.rule.folder is not None else 1
        if (stop - start) * growth < self.finder.dictionary.shortest and not sink.undecided:
            return 0
        open_sink(self, sink.want)
        self.barrier, self.undecided, self.candidate, self.spans.size = sink.barrier, sink.undecided, sink.candidate, 0
        self.limit = MANY if sink.want == EVERY else self.limit
        self.scanner.scan(tail, self)
        if tail.start < tail.stop:  # nested patterns may have very many more, but none past an open start can count
            self.look_at_end(tail, start, stop)
            if self.any_open(0, end):
                tail.stop = self.chunk.unit_at(self.position) + 1
            self.limit = 1 << 62
            self.scanner.scan(tail, self)
        spans = cython.cast(pointer[Span], self.spans.data)
        count: Size = self.spans.size // cython.sizeof(Span)
        if count:
            self.look_at_end(tail, start, stop)
        barrier: i64 = sink.barrier
        for index in range(count):
            span = spans[index]
            if (self.at_end and span.end == end) or (self.at_dot and span.end == end - 1):
                return index
            if sink.want != SHORTEST and self.any_open(barrier, span.start):
                return index
            contested: cython.bint = sink.selects and sink.want != SHORTEST and self.offset() == span.start
            if contested and self.is_open(span.pattern if sink.want == FIRST else ANY_KEY):
                return index
            barrier = span.end if sink.selects else 0
        return count

    def look_at_end(self, tail: Source, start: Size, stop: Size) -> cython.int:
        """Load the starts that may be open."""
        if self.chunk is None:
            self.chunk = Chunk(self.finder.rule)
        chunk, words = self.chunk, self.finder.words
        chunk.load(tail, max(start, stop - chunk.rule.after), stop)
        self.origin, self.position = tail.origin, 0
        if words is not None:
            edge: Bytes = chunk.text + chunk.length
            chunk.copy.data[chunk.lead + chunk.length] = 97  # the worst that could come next is a letter
            self.at_end = not words.closes(edge, chunk.lead + chunk.length, 1)
            self.at_dot = words.dot_joins and (edge - 1)[0] == 46 and not words.joins[46]
        return 0

    def offset(self) -> i64:
        return self.origin + self.chunk.unit_at(self.position)

    def any_open(self, first: i64, stop: i64) -> cython.bint:
        """Move `position` on to the first open start between these offsets, or else to `stop` or past it."""
        while self.position < self.chunk.starts:
            if not self.chunk.rule.unicode or self.chunk.text[self.position] & 0xC0 != 0x80:
                offset: i64 = self.offset()
                if offset >= stop:
                    break
                if offset >= first and self.is_open(ANY_KEY):
                    return True
            self.position = self.finder.prospects.skip(self.chunk.text, self.position + 1, self.chunk.length)
        return False

    def is_open(self, rival: Size) -> cython.bint:
        """Whether a key with an id below `rival` is in doubt at `position`."""
        text: Bytes = self.chunk.text + self.position
        left: Size = self.chunk.length - self.position
        if self.finder.words is not None and not self.finder.words.opens(text, self.chunk.lead + self.position, left):
            return False
        return self.finder.prospects.in_doubt(text, left, self.at_end, self.at_dot, rival)


def new_foresight(scanner: Scanner) -> Foresight:
    foresight: Foresight = Foresight.__new__(Foresight)
    foresight.scanner, foresight.finder = scanner, cython.cast(ExactFinder, scanner.finder)
    foresight.spans = Block.__new__(Block)
    return foresight
