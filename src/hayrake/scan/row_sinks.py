"""Sinks for batches of rows. The scan keeps each match inside a row, and these work out which."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Size, bit_count, i64, u64
from cython.cimports.hayrake.scan.layout import LONGEST, Span
from cython.cimports.hayrake.scan.matches import new_matches
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.sinks import Sink, open_sink
from cython.cimports.hayrake.scan.source import Source, row_at
from cython.cimports.hayrake.scan.splicer import Splicer
from cython.cimports.hayrake.simd.text import characters_before, index_characters
from cython.cimports.libc.string import memcpy, memset

# Bytes that take about as long to search as it takes to start a search.
FIRST_PROBE = cython.declare(Size, 256)


@cython.cclass
class RowSink(Sink):
    """`first` is the number of the batch's first row, and `row` is the place in the batch of the last match."""

    def search(self, scanner: Scanner, batch: Source, first: Size) -> cython.int:
        self.batch, self.first, self.row, self.barrier = batch, first, 0, 0
        return scanner.scan(batch, self)


@cython.cclass
class RowCounter(RowSink):
    """Leaves in `numbers` an int64 for each row."""

    def __init__(self, want: cython.int, rows: Size) -> None:
        open_sink(self, want)
        self.numbers = zeros(8 * rows)

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        counts = cython.cast(pointer[i64], self.numbers.data) + self.first
        for index in range(count):
            self.row = row_at(self.batch.bounds, self.batch.rows, self.row, spans[index].start)
            counts[self.row] += 1
        return 0


@cython.final
@cython.cclass
class RowMarker(RowCounter):
    """Leaves a byte for each row, 1 if it has a match. It asks for one match a start, so the time stays linear."""

    def __init__(self, rows: Size) -> None:
        open_sink(self, LONGEST)
        self.selects, self.numbers, self.most_match = False, zeros(rows), True

    @cfunc
    @exceptval(-1)
    def search(self, scanner: Scanner, batch: Source, first: Size) -> cython.int:
        """Long rows that tend to match are searched one by one, to stop at each one's first match."""
        average: Size = batch.length // batch.rows
        if average > 256 * FIRST_PROBE or (self.most_match and average > 2 * FIRST_PROBE):
            self.batch, self.first = batch, first
            for row in range(batch.rows):
                self.probe(scanner, row)
        else:
            self.limit = 1 << 62
            RowSink.search(self, scanner, batch, first)
        if average > 2 * FIRST_PROBE:
            self.most_match = 2 * sum([self.numbers.data[first + row] for row in range(batch.rows)]) > batch.rows
        return 0

    def probe(self, scanner: Scanner, row: Size) -> cython.int:
        batch: Source = self.batch
        batch.start, self.row, self.total, self.limit = batch.bounds[row], row, 0, 1
        step: Size = FIRST_PROBE
        while batch.start < batch.bounds[row + 1] and not self.numbers.data[self.first + row]:
            batch.stop = min(batch.start + step, batch.bounds[row + 1])
            self.total = 0
            scanner.scan(batch, self)
            step *= 4
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        flags = self.numbers.data + self.first
        for index in range(count):
            self.row = row_at(self.batch.bounds, self.batch.rows, self.row, spans[index].start)
            flags[self.row] = 1
        return 0


@cython.final
@cython.cclass
class RowCollector(RowSink):
    """Keeps the matches with their rows, and with offsets from the start of the row: in code points if `unicode`."""

    def __init__(self, want: cython.int, distances: cython.bint, strands: cython.bint) -> None:
        open_sink(self, want)
        self.matches, self.index = new_matches(distances, strands), Block.__new__(Block)
        self.matches.row_column = Block.__new__(Block)

    @cfunc
    @exceptval(-1)
    def search(self, scanner: Scanner, batch: Source, first: Size) -> cython.int:
        earlier: Size = self.matches.count
        RowSink.search(self, scanner, batch, first)
        if self.unicode and self.matches.count > earlier:
            self.count_characters(earlier)
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        self.matches.append(spans, count)
        rows = cython.cast(pointer[i64], self.matches.row_column.extend(8 * count))
        starts = cython.cast(pointer[i64], self.matches.start_column.data) + self.matches.count - count
        ends = cython.cast(pointer[i64], self.matches.end_column.data) + self.matches.count - count
        bounds = self.batch.bounds
        for index in range(count):
            self.row = row_at(bounds, self.batch.rows, self.row, starts[index])
            rows[index] = self.first + self.row
            starts[index] -= bounds[self.row]
            ends[index] -= bounds[self.row]
        return 0

    def count_characters(self, first: Size) -> cython.int:
        """Turn the offsets of the matches from `first` on from bytes into code points."""
        blocks: Size = self.batch.length // 64
        self.index.reserve(16 * (blocks + 1) + 64)
        leads = cython.cast(pointer[u64], self.index.data)
        totals = cython.cast(pointer[i64], self.index.data) + blocks + 1
        tail = self.index.data + 16 * (blocks + 1)  # a batch in place has no padding, so its last bytes are copied
        memset(tail, 0, 64)
        memcpy(tail, self.batch.data + 64 * blocks, self.batch.length % 64)
        index_characters(tail, 0, leads + blocks, totals + blocks)
        if blocks:
            index_characters(self.batch.data, 64 * blocks - 1, leads, totals)
            totals[blocks] = totals[blocks - 1] + bit_count(leads[blocks - 1])
        if characters_before(leads, totals, self.batch.length) == self.batch.length:
            return 0
        rows = cython.cast(pointer[i64], self.matches.row_column.data)
        starts = cython.cast(pointer[i64], self.matches.start_column.data)
        ends = cython.cast(pointer[i64], self.matches.end_column.data)
        for index in range(first, self.matches.count):
            origin: Size = self.batch.bounds[rows[index] - self.first]
            before = characters_before(leads, totals, origin)
            starts[index] = characters_before(leads, totals, origin + starts[index]) - before
            ends[index] = characters_before(leads, totals, origin + ends[index]) - before
        return 0


@cython.final
@cython.cclass
class RowSplicer(Splicer):
    """Also notes how much each row of the batch grows, and whether it was `touched` at all."""

    def rewrite_rows(self, scanner: Scanner, batch: Source, text: Block, offsets: Block) -> cython.int:
        """Add the new rows to `text`, and where each ends to `offsets`."""
        self.batch, self.row, self.barrier, self.copied = batch, 0, 0, 0
        self.growths, self.touched = zeros(8 * batch.rows), zeros(batch.rows)
        shift: Size = text.size
        self.rewrite(scanner, batch, text)
        growths = cython.cast(pointer[i64], self.growths.data)
        ends = cython.cast(pointer[i64], offsets.extend(8 * batch.rows))
        for row in range(batch.rows):
            shift += growths[row]
            ends[row] = batch.bounds[row + 1] + shift
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        growths = cython.cast(pointer[i64], self.growths.data)
        for index in range(count):
            lead: Size = self.output.size - self.copied
            Splicer.take(self, spans + index, 1)
            self.row = row_at(self.batch.bounds, self.batch.rows, self.row, spans[index].start)
            growths[self.row] += self.output.size - self.copied - lead
            self.touched.data[self.row] = 1
        return 0
