"""`Splicer`: the sink that replaces."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Size, i64
from cython.cimports.hayrake.scan.layout import Span
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.sinks import Sink, open_sink
from cython.cimports.hayrake.scan.source import Source


@cython.cclass
class Splicer(Sink):
    """Copies bytes with each match replaced: by the one string in `new`, or by its pattern's.

    `kept` may have a byte for each pattern, nonzero if its matches stay as they are. The output is complete up to the
    haystack's offset `copied`.
    """

    def __init__(self, want: cython.int, new: Strings, kept: Block | None) -> None:
        open_sink(self, want)
        self.replacements, self.kept = new, kept

    def rewrite(self, scanner: Scanner, source: Source, output: Block | None = None) -> Block:
        """Search the next stretch of a haystack of bytes in memory, and add as much new text as is settled."""
        self.source, self.output = source, zeros(0) if output is None else output
        self.output.reserve(self.output.size + (source.stop - source.start) * 9 // 8)
        scanner.scan(source, self)
        self.copy_to(self.candidate.start if self.undecided else source.origin + source.stop)
        output, self.source, self.output = self.output, None, None
        return output

    def copy_to(self, offset: i64) -> cython.int:
        if offset > self.copied:
            self.output.append(self.source.data + self.copied - self.source.origin, offset - self.copied)
            self.copied = offset
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        for index in range(count):
            pattern: Size = spans[index].pattern
            if self.kept is None or not self.kept.data[pattern]:
                self.copy_to(spans[index].start)
                bounds = self.replacements.bounds + (pattern if self.replacements.count > 1 else 0)
                self.output.append(self.replacements.data + bounds[0], bounds[1] - bounds[0])
                self.copied = spans[index].end
        return 0
