# build: per instruction set
"""The chunk rule, which threads, streams, files and MPI ranks all follow.

A chunk owns the matches that start inside it, and sees enough context on each side to settle them alone. Finders see
it as padded bytes: in place where possible, or else copied, with a str encoded as UTF-8 and case folded.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import PADDING, Bytes, Size, i64, u64
from cython.cimports.hayrake.base.unicode import finish_character
from cython.cimports.hayrake.scan.folding import Folder
from cython.cimports.hayrake.scan.layout import Shrink, Span
from cython.cimports.hayrake.scan.source import Source, row_at
from cython.cimports.hayrake.simd.text import characters_before, encode_utf8, index_characters
from cython.cimports.libc.string import memcpy


@cython.final
@cython.cclass
class ChunkRule:
    """A finder looks `behind` and `ahead` of a start in folded bytes. That is `before` and `after` source units."""

    def __init__(self, behind: Size, ahead: Size, unicode: cython.bint, folder: Folder | None) -> None:
        self.behind, self.ahead, self.unicode, self.folder = behind, ahead, unicode, folder
        # A folded "k" may stand for the three bytes of a Kelvin sign. A cut moves by up to three bytes to miss a
        # character, and the context's own edge may split another.
        growth: Size = 3 if unicode and folder is not None else 1
        self.before, self.after = growth * behind + 6, growth * ahead + 6
        if folder is not None:
            self.before = self.before + 63 & -64  # so that the chunk proper starts a cache line of its copy


@cython.final
@cython.cclass
class Chunk:
    """One thread's view of the chunk in hand. Positions count bytes from `text`.

    It owns the first `starts` positions. The text runs from `-lead` to `length`, and may be read as far as
    `starts + rule.ahead + PADDING`. No match may leave its row: call `enter_row` for a position at or past `row_end`.
    """

    def __init__(self, rule: ChunkRule) -> None:
        self.rule = rule
        self.copy, self.shrinks, self.index = zeros(0), zeros(0), zeros(0)

    def load(self, source: Source, start: Size, stop: Size) -> cython.int:
        start, stop = self.align(source, start), self.align(source, stop)
        self.first: Size = start
        self.encoded, self.indexed = source.width != 0, False
        self.bounds, self.rows, self.row = source.bounds, source.rows, 0
        self.shrinks.size = 0
        if not self.encoded and self.rule.folder is None:
            self.text, self.starts = source.data + start, stop - start
            self.lead, self.length = min(start, self.rule.before), min(stop + self.rule.after, source.length) - start
            if stop + self.rule.after + PADDING > source.length:
                self.copy.size = 0
                self.copy.reserve(self.lead + self.starts + self.rule.after)
                memcpy(self.copy.data, self.text - self.lead, self.lead + self.length)
                self.text = self.copy.data + self.lead
        else:
            self.prepare(source, start, stop, False)
            if self.rows and self.shrinks.size:  # stray bytes of two rows must not fold as one character
                self.prepare(source, start, stop, True)
        self.row_start: Size = -self.lead
        self.row_end: Size = self.row_start if self.rows else self.length
        self.row = 0
        return 0

    def align(self, source: Source, cut: Size) -> Size:
        """Cuts fall between characters."""
        if not self.rule.unicode or source.width or cut == source.length or source.data[cut] & 0xC0 != 0x80:
            return cut
        return cut + finish_character(source.data + cut, cut, source.length - cut)

    def prepare(self, source: Source, start: Size, stop: Size, by_row: cython.bint) -> cython.int:
        self.first = max(start - self.rule.before, 0)
        self.copy.size = self.shrinks.size = 0
        self.lead = self.append(source, self.first, start, by_row)
        self.starts = self.append(source, start, stop, by_row)
        self.length = self.starts + self.append(source, stop, min(stop + self.rule.after, source.length), by_row)
        self.copy.reserve(self.lead + self.starts + self.rule.ahead)
        if self.encoded:
            self.index.reserve(self.copy.size // 4 + 16)
        self.text = self.copy.data + self.lead
        if not self.encoded:
            self.first += self.lead
        return 0

    def append(self, source: Source, start: Size, stop: Size, by_row: cython.bint) -> Size:
        """Add some units of the source to the copy, and return how many bytes they became."""
        size: Size = self.copy.size
        while start < stop:
            end: Size = stop
            if by_row and start < self.bounds[self.rows]:
                self.find_row(start)
                end = min(stop, self.bounds[self.row + (start >= self.bounds[0])])
            text: Bytes = source.data + start * max(source.width, 1)
            length: Size = end - start
            if source.width:
                self.copy.reserve(self.copy.size + 5 * length + 256)
                length = encode_utf8(text, length, source.width, self.copy.data + self.copy.size)
                text = self.copy.data + self.copy.size
            if self.rule.folder is not None:
                self.rule.folder.fold(text, length, self.copy, self.shrinks)
            else:
                self.copy.size += length
            start = end
        return self.copy.size - size

    def find_row(self, unit: Size) -> cython.void:
        self.row = row_at(self.bounds, self.rows, self.row, unit)

    def enter_row(self, position: Size) -> cython.void:
        """Set `row_start` and `row_end` to the visible part of the row at `position`. Positions must not go back."""
        if not self.rows:
            return
        self.find_row(self.unit_at(position))
        start: Size = self.bounds[self.row] - self.first
        end: Size = self.bounds[self.row + 1] - self.first
        if self.shrinks.size:
            start, end = start - self.lost_before(start, False), end - self.lost_before(end, False)
        self.row_start, self.row_end = max(start, -self.lead), min(end, self.length)

    def lost_before(self, position: Size, folded: cython.bint) -> Size:
        """How many bytes folding has taken out before a position, in the folded text or in what it would have been."""
        shrinks = cython.cast(pointer[Shrink], self.shrinks.data)
        low: Size = 0
        high: Size = self.shrinks.size // cython.sizeof(Shrink)
        while low < high:
            middle: Size = (low + high) // 2
            if shrinks[middle].position + (0 if folded else shrinks[middle].lost) <= self.lead + position:
                low = middle + 1
            else:
                high = middle
        return shrinks[low - 1].lost if low else 0

    def unit_at(self, position: Size) -> Size:
        """Where a position of the chunk is in the source."""
        if not self.encoded:
            return self.first + position + (self.lost_before(position, True) if self.shrinks.size else 0)
        leads = cython.cast(pointer[u64], self.index.data)
        totals = cython.cast(pointer[i64], self.index.data) + self.copy.size // 64 + 1
        if not self.indexed:
            index_characters(self.copy.data, self.copy.size, leads, totals)
            self.indexed = True
        return self.first + characters_before(leads, totals, self.lead + position)

    def restore(self, spans: pointer[Span], count: Size, origin: i64) -> cython.void:
        """Turn positions of the chunk into offsets in the whole haystack."""
        if self.encoded or self.shrinks.size:
            for index in range(count):
                spans[index].start = origin + self.unit_at(spans[index].start)
                spans[index].end = origin + self.unit_at(spans[index].end)
        elif origin + self.first:
            origin += self.first
            for index in range(count):
                spans[index].start += origin
                spans[index].end += origin
