# build: per instruction set
"""`KmerTable`: from each k-mer to the pieces of DNA that may begin with it, errors and IUPAC codes included."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, pointer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, bit_count, highest_bit, lowest_bit, store32, u32, u64
from cython.cimports.hayrake.engines.dictionary import table
from cython.cimports.hayrake.inexact.layout import SKETCH_BIAS, Piece, Sketch
from cython.cimports.hayrake.inexact.templates import Templates


@cython.final
@cython.cclass
class KmerSpeller:
    """Lists the distinct `kmers` of each piece in turn. `ends` has where each piece's list ends, as a u32."""

    length: Size
    edits: cython.bint
    kmers: Block
    ends: Block
    seen: Block  # a bit for each k-mer of the piece in hand

    def __init__(self, templates: Templates, pieces: Block, length: Size) -> None:
        self.length, self.edits = length, templates.edits
        self.kmers, self.ends, self.seen = zeros(0), zeros(0), zeros(1 << 2 * length - 3)
        for index in range(pieces.size // cython.sizeof(Piece)):
            piece = cython.cast(pointer[Piece], pieces.data)[index]
            first: Size = self.kmers.size // 4
            self.spell(
                templates.masks + templates.bounds[piece.template] + piece.offset, piece.rows, 0, 0, piece.errors
            )
            store32(self.ends.extend(4), self.kmers.size // 4)
            for at in range(first, self.kmers.size // 4):
                self.seen.data[cython.cast(pointer[u32], self.kmers.data)[at] >> 3] = 0
            PyErr_CheckSignals()

    @cfunc
    def spell(self, masks: Bytes, rows: Size, kmer: u32, length: Size, errors: Size) -> cython.int:
        """Finish the k-mer, which has `length` bases so far, in every way that has at most so many more errors."""
        while not errors and rows and length < self.length and is_one_base(masks[0]):
            kmer |= lowest_bit(~masks[0]) << 2 * length
            masks, rows, length = masks + 1, rows - 1, length + 1
        if length == self.length or not rows:  # any bases may follow the piece
            for rest in range(1 << 2 * (self.length - length)):
                self.add(kmer | rest << 2 * length)
            return 0
        for base in range(4):
            differs: Size = masks[0] >> base & 1
            if differs <= errors:
                self.spell(masks + 1, rows - 1, kmer | base << 2 * length, length + 1, errors - differs)
            # Inserting a base that the row allows gives what inserting after the row does.
            if differs and errors and self.edits and length:
                self.spell(masks, rows, kmer | base << 2 * length, length + 1, errors - 1)
        if errors and self.edits:
            self.spell(masks + 1, rows - 1, kmer, length, errors - 1)
        return 0

    @cfunc
    def add(self, kmer: u32) -> cython.int:
        if not self.seen.data[kmer >> 3] >> (kmer & 7) & 1:
            self.seen.data[kmer >> 3] |= 1 << (kmer & 7)
            store32(self.kmers.extend(4), kmer)
        return 0


@cfunc
@exceptval(check=False)
def is_one_base(mask: cython.int) -> cython.bint:
    return bit_count(mask & 15) == 3


@cfunc
def sketches_of(templates: Templates, pieces: Block, spread: Size) -> Block:
    """Each lies beside its piece if there is room, as the piece's own rows would tell little that is new."""
    block = zeros(pieces.size // cython.sizeof(Piece) * cython.sizeof(Sketch))
    for index in range(pieces.size // cython.sizeof(Piece)):
        piece = cython.cast(pointer[Piece], pieces.data)[index]
        sketch = cython.cast(pointer[Sketch], block.data) + index
        masks = templates.masks + templates.bounds[piece.template]
        rows: Size = templates.bounds[piece.template + 1] - templates.bounds[piece.template]
        width: Size = min(rows, templates.sketch_rows)
        offset: Size = piece.offset
        after: Size = rows - offset - piece.rows
        first: Size = min(offset + piece.rows, rows - width) if after >= offset else max(offset - width, 0)
        sketch.rows = cython.cast(u64, SKETCH_BIAS + first - offset - spread) << 56
        for row in range(width):
            if is_one_base(masks[first + row]):
                sketch.rows |= cython.cast(u64, lowest_bit(~masks[first + row])) << 2 * row
                sketch.known |= cython.cast(u64, 1) << 2 * row
    return block


@cython.final
@cython.cclass
class KmerTable:
    """K-mers have `length` bases. One look in `present` serves two neighbours: it has a byte for the bases that they
    share, whose low half says which bases may come before those, and whose high half which may come after.

    A k-mer's bucket b is `(kmer * factor & mask) >> shift`, and has the pieces in `entries` from `starts[b]` to
    `starts[b + 1]`. Few k-mers share a bucket, and none in a full table.

    A match is within `sketched_errors` of its piece's sketch, on the diagonals up to `spread` from the k-mer's.
    """

    def __init__(self, templates: Templates, pieces: Block, tables: dict[str, Block]) -> None:
        self.length: Size = cython.cast(Bytes, table(tables, "k-mer length"))[0]
        self.mask = (1 << 2 * self.length) - 1
        self.factor = cython.cast(u64, 0x9E3779B9) >> 32 - 2 * self.length | 1
        self.sketched_errors: Size = templates.distance if templates.sketch_rows else 0
        self.spread: Size = self.sketched_errors * templates.edits
        speller: KmerSpeller | None = None if "k-mer entries" in tables else KmerSpeller(templates, pieces, self.length)
        self.size: Size = len(tables["k-mer entries"] if speller is None else speller.kmers) // 4
        self.shift: Size = max(2 * self.length - highest_bit(8 * self.size), 0)
        if speller is not None:
            tables.update(self.sort(speller), **{"k-mer sketches": sketches_of(templates, pieces, self.spread)})
        self.present = cython.cast(Bytes, table(tables, "k-mers present"))
        self.starts = cython.cast(pointer[u32], table(tables, "k-mer starts"))
        self.entries = cython.cast(pointer[u32], table(tables, "k-mer entries"))
        self.sketches = cython.cast(pointer[Sketch], table(tables, "k-mer sketches"))

    def sort(self, speller: KmerSpeller) -> dict[str, Block]:
        """Put the pieces in their buckets, by counting."""
        kmers, ends = cython.cast(pointer[u32], speller.kmers.data), cython.cast(pointer[u32], speller.ends.data)
        buckets: Size = (self.mask >> self.shift) + 1
        present, start_block, entry_block = zeros(self.mask // 4 + 1), zeros(4 * buckets + 8), zeros(4 * self.size)
        starts, entries = cython.cast(pointer[u32], start_block.data), cython.cast(pointer[u32], entry_block.data)
        for index in range(self.size):
            present.data[kmers[index] >> 2] |= 1 << (kmers[index] & 3)
            present.data[kmers[index] & self.mask >> 2] |= 16 << (kmers[index] >> 2 * self.length - 2)
            kmers[index] = (kmers[index] * self.factor & self.mask) >> self.shift
            starts[kmers[index] + 2] += 1
        for bucket in range(buckets):
            starts[bucket + 2] += starts[bucket + 1]
        index = 0
        for piece in range(speller.ends.size // 4):
            while index < ends[piece]:
                entries[starts[kmers[index] + 1]] = piece
                starts[kmers[index] + 1] += 1
                index += 1
            PyErr_CheckSignals()
        return {"k-mers present": present, "k-mer starts": start_block, "k-mer entries": entry_block}

    def describe(self) -> str:
        return f"{self.size:,} seeds by a table of {self.length}-mers"
