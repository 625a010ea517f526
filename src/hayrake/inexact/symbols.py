# build: per instruction set
"""`Symbols`: a chunk with one byte for each character, so that lengths and distances count characters."""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, lowest_bit, u8, u32, u64
from cython.cimports.hayrake.base.unicode import decode
from cython.cimports.hayrake.inexact.templates import Templates, symbol_of
from cython.cimports.hayrake.scan.chunk import Chunk
from cython.cimports.hayrake.scan.words import WordTest


@cfunc
@nogil
@exceptval(check=False)
def is_ascii(text: Bytes, size: Size) -> cython.bint:
    seen = v.o_splat(0)
    for index in range(size // v.OCTETS):
        seen |= v.o_load(text + index * v.OCTETS)
    rest: u64 = v.o_top_bits(v.o_load(text + (size & -v.OCTETS))) & (cython.cast(u64, 1) << size % v.OCTETS) - 1
    return not v.o_top_bits(seen) | rest


@cfunc
@nogil
@exceptval(check=False)
def read_bases(text: Bytes, size: Size, table: Bytes, out: pointer[u8]) -> cython.bint:
    """Look each byte up in a table that treats all but the letters alike, and both cases alike. Say if all is ASCII."""
    if not v.HAS_LOOKUP16:
        plain = is_ascii(text, size)
        for index in range(size):
            out[index] = table[text[index]]
        return plain
    seen = v.o_splat(0)
    other = v.o_splat(table[0])
    for index in range((size + v.OCTETS - 1) // v.OCTETS):
        raw = v.o_load(text + index * v.OCTETS)
        seen |= raw
        if v.HAS_LOOKUP128:
            bases = v.o_lookup64(table + 64, raw)
        else:
            late = v.o_same(raw & 16, v.o_splat(16))
            bases = v.o_lookup16(table + 64, raw & 15) & ~late | v.o_lookup16(table + 80, raw & 15) & late
        letter = v.o_same(raw & 0xC0, v.o_splat(0x40))
        v.o_store(out + index * v.OCTETS, bases & letter | other & ~letter)
    return not v.o_top_bits(seen)


@cython.final
@cython.cclass
class Symbols:
    """`data` has `size` symbols, context included. An *index* counts those, and a *place* counts the bytes of `text`.

    `places` is NULL where the two are the same.
    """

    def __init__(self, templates: Templates, words: WordTest | None) -> None:
        self.templates = templates
        self.words = words  # type: ignore[assignment]
        self.copy, self.place_memory = zeros(0), zeros(0)

    def load(self, chunk: Chunk) -> cython.int:
        if self.chunk is not chunk:
            with cython.gil:
                self.chunk = chunk
        self.text = self.data = chunk.text - chunk.lead
        self.size: Size = chunk.lead + chunk.length
        self.places = cython.NULL
        self.copy.reserve(self.size + chunk.rule.ahead)
        plain: cython.bint = False
        if self.templates.dna:
            plain = read_bases(self.text, self.size, self.templates.base_symbols, self.copy.data)
            self.data = self.copy.data
        if self.templates.unicode and not plain and not is_ascii(self.text, self.size):
            self.decode_rows()
            if self.templates.dna:
                read_bases(self.data, self.size, self.templates.base_symbols, self.copy.data)
        self.row_start, self.row_end = 0, 0 if chunk.rows else self.size
        return 0

    def decode_rows(self) -> cython.int:
        """Row by row, because stray bytes of two rows must not be read as one character."""
        text, size, out = self.text, self.size, self.copy.data
        self.place_memory.reserve(4 * size + 4)
        places = cython.cast(pointer[u32], self.place_memory.data)
        character = cython.declare(u32)
        row_start = cython.declare(Size)
        row_end: Size = 0
        count: Size = 0
        at: Size = 0
        while at < size:
            if text[at] < 128:
                run = v.o_load(text + at)
                v.o_store(out + count, run)
                for lane in range(v.OCTETS):
                    places[count + lane] = cython.cast(u32, at) + cython.cast(u32, lane)
                stops: u64 = v.o_top_bits(run)
                length: Size = min(lowest_bit(stops) if stops else v.OCTETS, size - at)
                at, count = at + length, count + length
                continue
            if at >= row_end:
                row_end = self.end_of_row(at, cython.address(row_start)) if self.chunk.rows else size
            places[count] = at
            at += decode(text + at, row_end - at, cython.address(character))
            out[count] = symbol_of(character)
            count += 1
        places[count] = size
        self.data, self.places, self.size = out, places, count
        return 0

    def place(self, index: Size) -> Size:
        return self.places[index] if self.places else index

    def index_at(self, place: Size) -> Size:
        """The first symbol at or after a place."""
        if not self.places:
            return place
        low: Size = 0
        high: Size = self.size
        while low < high:
            middle: Size = (low + high) // 2
            low, high = (middle + 1, high) if self.places[middle] < place else (low, middle)
        return low

    def character(self, index: Size) -> u32:
        character = cython.declare(u32)
        decode(self.text + self.places[index], self.places[index + 1] - self.places[index], cython.address(character))
        return character

    def end_of_row(self, place: Size, start: pointer[Size]) -> Size:
        """The row at a place, in any order of asking. Context before the first row or after the last is a row too."""
        lead: Size = self.chunk.lead
        if place - lead < self.chunk.row_start:
            self.chunk.row = 0
        self.chunk.enter_row(place - lead)
        first, stop = lead + self.chunk.row_start, lead + self.chunk.row_end
        size: Size = lead + self.chunk.length
        if place < first:
            first, stop = 0, min(first, size)
        elif place >= stop:
            first, stop = max(stop, 0), size
        start[0] = first
        return stop

    def enter_row(self, index: Size) -> cython.void:
        """Set `row_start` and `row_end`, as indexes."""
        start = cython.declare(Size)
        if not self.row_start <= index < self.row_end:
            stop = self.end_of_row(self.place(index), cython.address(start))
            self.row_start, self.row_end = self.index_at(start), self.index_at(stop)

    def is_edge(self, index: Size, opening: cython.bint) -> cython.int:
        """Whether the word test lets a match in the row last entered start here, or end here."""
        if self.words is None:
            return True
        at = self.place(index)
        before, after = at - self.place(self.row_start), self.place(self.row_end) - at
        if opening:
            return self.words.opens(self.text + at, before, after)
        return self.words.closes(self.text + at, before, after)
