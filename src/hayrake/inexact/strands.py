"""`StrandFinder`: DNA with no IUPAC codes and no errors, which any exact algorithm can search for."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Size, i64, u8
from cython.cimports.hayrake.engines.engine import Workspace
from cython.cimports.hayrake.scan.chunk import Chunk
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.layout import Span


@cfunc
@nogil
@exceptval(check=False)
def read_u_as_t(chunk: Chunk) -> cython.void:
    """In place, because a chunk whose case has been folded is a copy."""
    text = cython.cast(pointer[u8], chunk.text)
    for at in range(chunk.length):
        text[at] -= text[at] == 117  # "u"


@cython.final
@cython.cclass
class StrandFinder(Finder):
    """The `exact` finder folds case. With both strands, its odd patterns are the reverse complements of the even."""

    exact: Finder

    def __init__(self, exact: Finder, both_strands: cython.bint) -> None:
        super().__init__(exact.rule, exact.chunk_size)
        self.exact, self.has_strands = exact, both_strands

    @cython.ccall
    def new_workspace(self) -> Workspace:
        return self.exact.new_workspace()

    @cfunc
    @nogil
    @exceptval(-1)
    def find(self, chunk: Chunk, want: cython.int, room: Size, spans: Block, workspace: Workspace) -> Size:
        read_u_as_t(chunk)
        first: Size = spans.size // cython.sizeof(Span)
        reached = self.exact.find(chunk, want, room, spans, workspace)
        for index in range(first, spans.size // cython.sizeof(Span) if self.has_strands else 0):
            span = cython.cast(pointer[Span], spans.data) + index
            span.pattern, span.reverse = span.pattern >> 1, span.pattern & 1
        return reached

    @cfunc
    @nogil
    @exceptval(-1)
    def count(self, chunk: Chunk, spans: Block, workspace: Workspace) -> i64:
        read_u_as_t(chunk)
        return self.exact.count(chunk, spans, workspace)

    @cfunc
    @nogil
    @exceptval(check=False)
    def first_undecided(self, chunk: Chunk) -> Size:
        read_u_as_t(chunk)
        return self.exact.first_undecided(chunk)

    def describe(self) -> str:
        return self.exact.describe()

    def memory(self) -> int:
        return self.exact.memory()
