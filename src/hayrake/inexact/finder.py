"""`InexactFinder`: runs the filters over a chunk, in steps small enough to bound the memory for what they find."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Size, i64, u32
from cython.cimports.hayrake.engines.engine import Workspace
from cython.cimports.hayrake.inexact.checker import Checker
from cython.cimports.hayrake.inexact.filter import Filter
from cython.cimports.hayrake.inexact.layout import MOST_SEED_ROWS, Record
from cython.cimports.hayrake.inexact.records import sort_records
from cython.cimports.hayrake.inexact.templates import Templates
from cython.cimports.hayrake.scan.chunk import Chunk, ChunkRule
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.folding import Folder
from cython.cimports.hayrake.scan.layout import EVERY, FIRST, LONGEST, Span
from cython.cimports.hayrake.scan.words import WordTest

CHUNK_SIZE = 64 << 10
# Bytes of records that one step may gather before it is tried again, shorter.
CAPACITY = cython.declare(Size, 2 << 20)


@cfunc
@nogil
@exceptval(check=False)
def beats(span: pointer[Span], rival: pointer[Span], want: cython.int) -> cython.bint:
    """Of two with one start, `rival` comes first in the order of end, pattern and strand."""
    if span.distance != rival.distance:
        return span.distance < rival.distance
    if want == FIRST:
        return 2 * span.pattern + span.reverse < 2 * rival.pattern + rival.reverse
    return want == LONGEST and span.end > rival.end


@cython.final
@cython.cclass
class InexactFinder(Finder):
    """Whether a match is reported depends on the symbols from `behind` its start to `ahead` of it."""

    templates: Templates
    words: WordTest | None
    seeds: Filter
    lanes: Filter
    behind: Size
    ahead: Size

    def __init__(
        self, templates: Templates, tables: dict[str, Block], words: WordTest | None, folder: Folder | None
    ) -> None:
        self.templates, self.words, self.seeds, self.lanes = templates, words, Filter(), Filter()
        if tables["seed pieces"] and "k-mer length" in tables:
            from hayrake.inexact.kmers import KmerFilter

            self.seeds = KmerFilter(templates, tables["seed pieces"], tables)
        elif tables["seed pieces"]:
            from hayrake.inexact.seeds import SeedFilter

            self.seeds = SeedFilter(templates, tables["seed pieces"], tables)
        if tables["lane pieces"]:
            from hayrake.inexact.lanes import LaneFilter

            self.lanes = LaneFilter(templates, tables["lane pieces"])
        # A match at distance d gives way to one that contains it, which gives way to a closer one that overlaps it,
        # and so on down. Each level reaches one more match away.
        levels: Size = templates.distance if templates.edits else 0
        self.behind, self.ahead = levels * (templates.longest + 3 * levels), (levels + 1) * (templates.longest + levels)
        width: Size = 4 if templates.unicode else 1
        reach: Size = words.reach if words is not None else 0
        overrun: Size = 2 * MOST_SEED_ROWS  # the sieve reads a whole seed from its last start
        rule = ChunkRule(width * self.behind + reach, width * self.ahead + reach + overrun, templates.unicode, folder)
        super().__init__(rule, CHUNK_SIZE)
        self.has_distances, self.has_strands = templates.distance > 0, templates.both_strands

    @cython.ccall
    def new_workspace(self) -> Workspace:
        return Checker(self.templates, self.words)

    @cfunc
    @nogil
    @exceptval(-1)
    def search(self, checker: Checker, low: Size, stop: Size) -> Size:
        """Leave in `checker.found` the matches from `low` up to `stop` or less, in order. Return that end."""
        shortest_step: Size = self.ahead // 4 + 1  # below this, the time would all go on context
        while True:
            high: Size = min(low + checker.step, stop)
            checker.begin(low, high, CAPACITY if high - low > shortest_step else 1 << 62)
            first, last = max(low - self.behind, 0), min(high + self.ahead, checker.symbols.size)
            if not (
                self.seeds.run(checker, first, last) or self.lanes.run(checker, first, last) or checker.settle_regions()
            ):
                break
            checker.step = max((high - low) // 4, shortest_step)
        if checker.found.size + checker.regions.size < CAPACITY // 4 and high - low == checker.step:
            checker.step *= 2
        checker.aligner.spend(checker.found.size)
        sort_records(checker.found, checker.spare)
        return high

    @cfunc
    @nogil
    @exceptval(-1)
    def find(self, chunk: Chunk, want: cython.int, room: Size, spans: Block, workspace: Workspace) -> Size:
        return self.find_with(cython.cast(Checker, workspace), chunk, want, room, spans)

    @cfunc
    @nogil
    @exceptval(-1)
    def find_with(self, checker: Checker, chunk: Chunk, want: cython.int, room: Size, spans: Block) -> Size:
        checker.symbols.load(chunk)
        low, stop = checker.symbols.index_at(chunk.lead), checker.symbols.index_at(chunk.lead + chunk.starts)
        while low < stop and room > 0:
            low = self.search(checker, low, stop)
            room -= self.report(checker, chunk.lead, want, spans)
        return checker.symbols.place(low) - chunk.lead if low < stop else chunk.starts

    @cfunc
    @nogil
    @exceptval(-1)
    def report(self, checker: Checker, lead: Size, want: cython.int, spans: Block) -> Size:
        found = cython.cast(pointer[Record], checker.found.data)
        count: Size = checker.found.size // cython.sizeof(Record)
        spans.reserve(spans.size + count * cython.sizeof(Span))
        out = cython.cast(pointer[Span], spans.data + spans.size)
        kept: Size = 0
        for index in range(count):
            template: Size = found[index].minor >> 16
            span = out + kept
            span.start = checker.symbols.place(found[index].major >> 32) - lead
            span.end = checker.symbols.place(cython.cast(u32, found[index].major)) - lead
            span.pattern, span.reverse = template >> self.has_strands, template & self.has_strands
            span.distance = found[index].minor & 0xFFFF
            if want == EVERY or not kept or span.start != (span - 1).start:
                kept += 1
            elif beats(span, span - 1, want):
                out[kept - 1] = span[0]
        spans.size += kept * cython.sizeof(Span)
        return kept

    @cfunc
    @nogil
    @exceptval(-1)
    def count(self, chunk: Chunk, spans: Block, workspace: Workspace) -> i64:
        return self.count_with(cython.cast(Checker, workspace), chunk)

    @cfunc
    @nogil
    @exceptval(-1)
    def count_with(self, checker: Checker, chunk: Chunk) -> i64:
        checker.symbols.load(chunk)
        low, stop = checker.symbols.index_at(chunk.lead), checker.symbols.index_at(chunk.lead + chunk.starts)
        total: i64 = 0
        while low < stop:
            low = self.search(checker, low, stop)
            total += checker.found.size // cython.sizeof(Record)
        return total

    @cfunc
    @nogil
    @exceptval(check=False)
    def first_undecided(self, chunk: Chunk) -> Size:
        with cython.gil:
            return self.first_open_start(Checker(self.templates, self.words), chunk)

    @cfunc
    def first_open_start(self, checker: Checker, chunk: Chunk) -> Size:
        symbols = checker.symbols
        symbols.load(chunk)
        low: Size = symbols.index_at(chunk.lead)
        if self.search(checker, low, symbols.size) < symbols.size:
            return 0
        # The word test may look past a dot at the character after it.
        beyond: Size = 0 if self.words is None else 1 + self.words.dot_joins
        start = checker.first_open_region(beyond) if self.templates.edits else checker.first_open_window(beyond)
        return symbols.place(max(start, low)) - chunk.lead

    def describe(self) -> str:
        check = "Myers' algorithm" if self.templates.edits else "vector compare"
        return "\n  ".join([f"filters, then {check}", *self.lanes.describe(), *self.seeds.describe()])

    def memory(self) -> int:
        return self.templates.memory() + self.seeds.memory() + self.lanes.memory()
