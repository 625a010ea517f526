# build: per instruction set
"""`Checker`: one thread's memory, where the places that filters suggest become matches or are dropped."""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, bit_count, u32, u64
from cython.cimports.hayrake.engines.engine import Workspace
from cython.cimports.hayrake.inexact.edits import Aligner
from cython.cimports.hayrake.inexact.layout import QUIET_WORK, Record
from cython.cimports.hayrake.inexact.records import add_record, sort_records
from cython.cimports.hayrake.inexact.symbols import Symbols
from cython.cimports.hayrake.inexact.templates import Templates
from cython.cimports.hayrake.scan.words import WordTest


@cfunc
@inline
@nogil
@exceptval(check=False)
def misses(templates: Templates, row: Size, rows: Size, text: Bytes, spread: Size) -> Size:
    """How many rows fit no symbol within `spread` of their own, until that is too many. Each one costs an edit."""
    total: Size = 0
    at: Size = 0
    while at < rows and total <= templates.distance:
        values, masks = v.o_load(templates.values + row + at), v.o_load(templates.masks + row + at)
        fits: u64 = 0
        for shift in range(-spread, spread + 1):
            fits |= v.o_equal(v.o_load(text + at + shift) & masks, values)
        total += bit_count(~fits << 64 - min(rows - at, v.OCTETS))
        at += v.OCTETS
    return total


@cython.final
@cython.cclass
class Checker(Workspace):
    """Gathers in `found` the matches that start from `low` up to `high`, as (start and end, template and distance).

    Methods that add to it return True once it has more than `capacity` bytes. The caller then tries a shorter `step`.
    For edits, `regions` are the stretches to align, as (template and start, end), with each template's `latest`.
    """

    def __init__(self, templates: Templates, words: WordTest | None) -> None:
        super().__init__()
        self.templates, self.symbols = templates, Symbols(templates, words)
        self.aligner = Aligner(self.symbols)
        self.found, self.regions, self.spare = zeros(0), zeros(0), zeros(0)
        self.latest = zeros(4 * templates.count if templates.edits else 0)
        self.step: Size = 1 << 30

    def begin(self, low: Size, high: Size, capacity: Size) -> cython.void:
        self.low, self.high, self.capacity = low, high, capacity
        self.found.size = self.regions.size = 0

    def consider(self, template: Size, start: Size) -> cython.int:
        """A piece of the template is where it would be if the template began at `start`."""
        row: Size = self.templates.bounds[template]
        rows: Size = self.templates.bounds[template + 1] - row
        self.aligner.work += rows // 64 + 1
        if self.aligner.work > QUIET_WORK:
            self.aligner.spend(0)
        if self.templates.edits:
            return self.add_region(template, start, rows)
        if start < self.low or start >= self.high or start + rows > self.symbols.size:
            return False
        distance = self.mismatches(template, start, rows)
        if distance > self.templates.distance:
            return False
        self.symbols.enter_row(start)
        end: Size = start + rows
        if end <= self.symbols.row_end and self.symbols.is_edge(start, True) and self.symbols.is_edge(end, False):
            add_record(self.found, start << 32 | end, template << 16 | distance)
        return self.found.size > self.capacity

    def mismatches(self, template: Size, start: Size, rows: Size) -> Size:
        """In the template's first rows. Any number above the limit may stand for another."""
        row: Size = self.templates.bounds[template]
        text = self.symbols.data + start
        total: Size = misses(self.templates, row, rows, text, 0)
        if self.templates.characters and total <= self.templates.distance:
            for at in range(rows):
                if text[at] >= 128 and text[at] == self.templates.values[row + at]:
                    total += self.symbols.character(start + at) != self.templates.characters[row + at]
        return total

    def add_region(self, template: Size, start: Size, rows: Size) -> cython.int:
        limit: Size = self.templates.distance
        first, stop = max(start - limit, 0), min(start + rows + limit, self.symbols.size)
        if first >= stop:
            return False
        if self.templates.prechecks and stop - first == rows + 2 * limit:
            row, text = self.templates.bounds[template], self.symbols.data + start
            if limit == 1:  # a constant unrolls the loop
                least = misses(self.templates, row, rows, text, 1)
            else:
                least = misses(self.templates, row, rows, text, limit)
            if least > limit:
                return False
        latest = cython.cast(pointer[u32], self.latest.data) + template
        count: Size = self.regions.size // cython.sizeof(Record)
        region = cython.cast(pointer[Record], self.regions.data) + latest[0]
        major: u64 = template << 32 | first
        has_one: cython.bint = latest[0] < count and region.major >> 32 == template
        if has_one and first < region.minor and cython.cast(u32, region.major) < stop:
            region.major, region.minor = min(region.major, major), max(region.minor, cython.cast(u64, stop))
            return False
        latest[0] = count
        add_record(self.regions, major, stop)
        return self.regions.size > self.capacity

    def settle_regions(self) -> cython.int:
        """Matches suppress only those that they overlap, so regions that do not overlap are settled apart."""
        count = sort_records(self.regions, self.spare)
        regions = cython.cast(pointer[Record], self.regions.data)
        index: Size = 0
        while index < count:
            template: Size = regions[index].major >> 32
            first: Size = cython.cast(u32, regions[index].major)
            stop: Size = regions[index].minor
            while index < count and regions[index].major < cython.cast(u64, template << 32 | stop):
                stop, index = max(stop, cython.cast(Size, regions[index].minor)), index + 1
            while first < min(stop, self.high) and stop > self.low:
                self.symbols.enter_row(first)
                end: Size = min(stop, self.symbols.row_end)
                self.aligner.settle(template, first, end, self.low, self.high, self.found)
                first = end
            if self.found.size > self.capacity:
                return True
        return False

    def first_open_window(self, beyond: Size) -> Size:
        """After a search of a stream's end: a start before which no match needs more text, or `beyond` more for words.

        Trying every template is slow, so it goes only as far as the last match that is waiting.
        """
        size: Size = self.symbols.size
        start: Size = max(size + 1 - self.templates.longest - beyond, self.low)
        last = cython.cast(pointer[Record], self.found.data + self.found.size) - 1
        while self.found.size and start <= cython.cast(Size, last.major >> 32):
            for template in range(self.templates.count):
                rows: Size = self.templates.bounds[template + 1] - self.templates.bounds[template]
                unfinished: cython.bint = start + rows + beyond > size
                if unfinished and self.mismatches(template, start, min(rows, size - start)) <= self.templates.distance:
                    return start
            start += 1
        return start

    def first_open_region(self, beyond: Size) -> Size:
        """The same for edits, where a match yet to come may change any that a chain of overlaps joins it to."""
        regions = cython.cast(pointer[Record], self.regions.data)
        unfinished: Size = self.symbols.size + 1 - self.templates.longest - self.templates.distance - beyond
        least: Size = unfinished
        start: Size = unfinished
        template: Size = -1
        for index in range(cython.cast(Size, self.regions.size // cython.sizeof(Record)) - 1, -1, -1):
            if regions[index].major >> 32 != template:
                template, start = regions[index].major >> 32, unfinished
            if start < cython.cast(Size, regions[index].minor):
                start = min(start, cython.cast(Size, cython.cast(u32, regions[index].major)))
                least = min(least, start)
        return least
