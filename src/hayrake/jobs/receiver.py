# mypy: no-strict-optional
"""`Receiver`: reads the searchers' results in order, and selects among their candidates. Two that only keep them."""

from __future__ import annotations

import os

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, borrow, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i64
from cython.cimports.hayrake.jobs.layout import ADVANCE, BEGIN, CANDIDATES, FAILED, TALLIES, Entry
from cython.cimports.hayrake.jobs.searcher import entry_size
from cython.cimports.hayrake.scan.layout import Span
from cython.cimports.hayrake.scan.matches import Matches, new_matches
from cython.cimports.hayrake.scan.sinks import Sink, open_sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def spans_of(entry: pointer[cython.const[Entry]]) -> pointer[Span]:
    return cython.cast(pointer[Span], entry + 1)


def text_of(entry: pointer[cython.const[Entry]]) -> Bytes:
    return cython.cast(Bytes, spans_of(entry) + entry.spans)


@cython.cclass
class Receiver(Sink):
    """`complain` is told of each input that fails.

    inputs      how many have begun
    input_done  the rest of the one in hand is not needed
    finished    nor is anything else
    """

    def __init__(self, want: cython.int, complain: Callable[[str], None]) -> None:
        open_sink(self, want)
        self.complain, self.name = complain, zeros(0)

    def receive(self, result: object) -> None:
        """Take the next result, and leave it in any state."""
        block: Block = borrow(result)
        position: Size = 0
        with cython.nogil:
            while position < block.size and not self.finished:
                entry = cython.cast(pointer[Entry], block.data + position)
                position += entry_size(entry)
                self.dispatch(entry)
        self.flush()

    def finish(self) -> None:
        self.close_input()
        self.flush()

    def flush(self) -> None:
        """Write out any output that is waiting."""

    def dispatch(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        if entry.kind == BEGIN:
            self.close_input()
            self.name.size = self.lines = self.barrier = 0
            self.name.append(text_of(entry), entry.size)
            self.inputs += 1
            self.opened: cython.bint = True
            self.input_done: cython.bint = False
            return self.begin_input()
        unopened: cython.bint = entry.kind == FAILED and entry.number
        if self.input_done and not unopened:  # how far the searchers went on is a matter of chance
            return 0
        if entry.kind == ADVANCE:
            self.lines += entry.number
            return self.accept(cython.NULL, 0, entry.offset)
        if entry.kind != FAILED:
            return self.handle(entry)
        self.failures += 1
        self.opened, self.input_done = not unopened, True
        with cython.gil:
            self.flush()
            self.complain(os.fsdecode(cython.cast(cython.p_const_char, text_of(entry))[: entry.size]))
        return 0

    def close_input(self) -> cython.int:
        if self.opened:
            self.opened = False
            self.accept(cython.NULL, 0, 1 << 62)
            self.end_input()
        return 0

    def begin_input(self) -> cython.int:
        return 0

    def end_input(self) -> cython.int:
        return 0

    def handle(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        if entry.kind == CANDIDATES:
            self.accept(spans_of(entry), entry.spans, spans_of(entry)[entry.spans - 1].start)
        return 0


@cython.final
@cython.cclass
class Counter(Receiver):
    """Counts the matches of each pattern, in all inputs together."""

    counts = cython.declare(Block, visibility="readonly")

    def __init__(self, matcher: Any, complain: Callable[[str], None]) -> None:
        super().__init__(matcher._want, complain)
        self.counts = zeros(8 * len(matcher._patterns))

    @cfunc
    @nogil
    @exceptval(-1)
    def handle(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        if entry.kind != TALLIES:
            return Receiver.handle(self, entry)
        tallies = spans_of(entry)
        for index in range(entry.spans):
            cython.cast(pointer[i64], self.counts.data)[tallies[index].pattern] += tallies[index].start
            self.total += tallies[index].start
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        for index in range(count):
            cython.cast(pointer[i64], self.counts.data)[spans[index].pattern] += 1
        return 0

    def tolist(self) -> list[int]:
        return memoryview(self.counts).cast("q").tolist()


@cython.final
@cython.cclass
class Gatherer(Receiver):
    """Keeps the matches: `found` has those of each input."""

    found = cython.declare(list, visibility="readonly")
    matches: Matches
    finder: Any

    def __init__(self, matcher: Any, complain: Callable[[str], None]) -> None:
        super().__init__(matcher._want, complain)
        self.found, self.finder = [], matcher._scanner.finder

    @cfunc
    @nogil
    @exceptval(-1)
    def begin_input(self) -> cython.int:
        with cython.gil:
            self.matches = new_matches(self.finder.has_distances, self.finder.has_strands)
            self.found.append(self.matches)
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        return self.matches.append(spans, count)
