# build: per instruction set
"""`KmerFilter`: looks up each position of DNA in a table of the k-mers that its pieces may appear as.

Pieces that are short, or allow errors, turn up by chance at a good share of all positions. So a block of text goes
through three loops with no unpredictable branch: which positions have a k-mer in the table, which pieces those stand
for, and whether the text nearby looks like the rest of the template. Bases take two bits each, the first lowest.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Bytes, Size, load32, load64, lowest_bit, prefetch, u8, u32, u64
from cython.cimports.hayrake.inexact.checker import Checker
from cython.cimports.hayrake.inexact.filter import Filter
from cython.cimports.hayrake.inexact.kmer_table import KmerTable
from cython.cimports.hayrake.inexact.layout import (
    CANDIDATE_STEP,
    KMER_BLOCK,
    MOST_CANDIDATES,
    SKETCH_BIAS,
    KmerWork,
    Piece,
    Sketch,
)
from cython.cimports.hayrake.inexact.templates import Templates
from cython.cimports.hayrake.simd.text import list_set_bits
from cython.cimports.libc.string import memcpy, memset


@cfunc
@nogil
@exceptval(check=False)
def pack_bases(symbols: Bytes, size: Size, out: pointer[u8]) -> cython.void:
    """Any other symbol counts as the first of its bases, which loses no match."""
    for index in range((size + 3) // 4):
        four: u32 = load32(symbols + 4 * index)
        not_a: u32 = ~four & 0x01010101
        low: u32 = not_a & (four >> 1 | ~four >> 2)
        high: u32 = not_a & ~four >> 1
        out[index] = (low | high << 1) * cython.cast(u32, 0x01041040) >> 24


@cfunc
@inline
@nogil
@exceptval(check=False)
def bases_at(packed: Bytes, at: Size) -> u64:
    return load64(packed + (at >> 2)) >> 2 * (at & 3)


@cfunc
@inline
@nogil
@exceptval(check=False)
def may_be_within(bases: v.longs, rows: v.longs, known: v.longs, limit: Size, spread: Size) -> u64:
    """A bit for each lane that passes. It runs to the furthest difference on any diagonal, and pays one error for it.

    That never overstates a distance (Alser and others, SneakySnake). With no `spread` it counts mismatches.
    """
    differences = cython.declare(v.sixteen_longs)
    for diagonal in range(2 * spread + 1):
        unlike = bases >> v.l_splat(2 * diagonal) ^ rows
        differences[diagonal] = unlike | unlike >> 1
    for _ in range(limit + 1):
        # x ^ -x has the bits above the lowest of x.
        beyond = ~v.l_splat(0)
        for diagonal in range(2 * spread + 1):
            left = differences[diagonal] & known
            beyond &= left ^ (v.l_splat(0) - left)
        known = known & beyond
    return v.l_nonzero(beyond) ^ (1 << v.LONGS) - 1


@cython.final
@cython.cclass
class KmerFilter(Filter):
    table: KmerTable
    pieces: pointer[Piece]
    limit: Size

    def __init__(self, templates: Templates, pieces: Block, tables: dict[str, Block]) -> None:
        self.table = KmerTable(templates, pieces, tables)
        self.pieces, self.limit = cython.cast(pointer[Piece], pieces.data), self.table.sketched_errors

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, checker: Checker, first: Size, stop: Size) -> cython.int:
        checker.scratch.reserve(cython.sizeof(KmerWork))
        work = cython.cast(pointer[KmerWork], checker.scratch.data)
        # A piece that is shorter than the k-mers may end the text, so some base must seem to follow.
        memset(checker.symbols.copy.data + checker.symbols.size, 15, self.table.length)
        checker.spare.reserve((SKETCH_BIAS + stop - first) // 4)
        pack_bases(checker.symbols.data + first, stop - first, checker.spare.data + SKETCH_BIAS // 4)
        for block in range((stop - first + KMER_BLOCK - 1) // KMER_BLOCK):
            start: Size = block * KMER_BLOCK
            work.packed, work.origin = checker.spare.data + (SKETCH_BIAS + start) // 4, first + start
            count = self.probe(work, checker.symbols.data + work.origin, min(stop - work.origin, KMER_BLOCK))
            if self.follow(checker, work, count):
                return True
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def probe(self, work: pointer[KmerWork], symbols: Bytes, size: Size) -> Size:
        """List in `positions` those whose k-mer is in the table, and return how many there are."""
        present, shared, packed = self.table.present, self.table.mask >> 2, work.packed
        words: Size = (size + 63) // 64
        for group in range(4 * words):
            bases: u64 = load64(packed + 4 * group)
            for pair in range(8):
                work.neighbours[8 * group + pair] = present[bases >> 4 * pair + 2 & shared]
        for word in range(words):
            marks: u64 = 0
            for part in range(64 // v.OCTETS):
                at: Size = 64 * word + part * v.OCTETS
                allowed = v.o_load(work.neighbours + (at >> 1))
                evens: u64 = v.o_nonzero(allowed & 15 & v.o_load(symbols + at))
                odds: u64 = v.o_nonzero(allowed >> 4 & v.o_load(symbols + at + self.table.length))
                marks |= (evens | odds << 1) << part * v.OCTETS
            work.marks[word] = marks
        work.marks[words - 1] &= ~cython.cast(u64, 0) >> (-size & 63)
        return list_set_bits(work.marks, words, work.positions)

    @cfunc
    @nogil
    @exceptval(-1)
    def follow(self, checker: Checker, work: pointer[KmerWork], count: Size) -> cython.int:
        """Pair each of the `positions` with each piece that its k-mer stands for, and sift those candidates."""
        starts, entries, packed = self.table.starts, self.table.entries, work.packed
        factor, mask, shift = self.table.factor, self.table.mask, self.table.shift
        for index in range(count):
            work.ranges[index] = load64(starts + ((bases_at(packed, work.positions[index]) * factor & mask) >> shift))
        waiting: Size = 0
        for index in range(count):
            prefetch(entries + cython.cast(u32, work.ranges[index + 16]))
            entry: Size = cython.cast(u32, work.ranges[index])
            stop: Size = work.ranges[index] >> 32
            place: u32 = work.positions[index]
            while entry < stop:
                memcpy(work.pieces + waiting, entries + entry, 4 * CANDIDATE_STEP)
                for lane in range(CANDIDATE_STEP):
                    work.places[waiting + lane] = place
                waiting += min(stop - entry, CANDIDATE_STEP)
                entry += CANDIDATE_STEP
                if waiting >= MOST_CANDIDATES:
                    if self.sift(checker, work, waiting):
                        return True
                    waiting = 0
        return self.sift(checker, work, waiting)

    @cfunc
    @nogil
    @exceptval(-1)
    def sift(self, checker: Checker, work: pointer[KmerWork], count: Size) -> cython.int:
        """Pass on the candidates that agree well enough with their piece's sketch."""
        sketches, packed = self.table.sketches, work.packed
        for index in range(count):
            prefetch(sketches + work.pieces[index + 32])
            sketch: pointer[Sketch] = sketches + work.pieces[index]
            work.rows[index], work.known[index] = sketch.rows, sketch.known
            work.bases[index] = bases_at(
                packed, work.places[index] + cython.cast(Size, sketch.rows >> 56) - SKETCH_BIAS
            )
        for group in range((count + v.LONGS - 1) // v.LONGS):
            at: Size = group * v.LONGS
            passed: u64 = self.compare(work, at) & (1 << min(count - at, v.LONGS)) - 1
            while passed:
                index = at + lowest_bit(passed)
                piece = self.pieces + work.pieces[index]
                if checker.consider(piece.template, work.origin + work.places[index] - cython.cast(Size, piece.offset)):
                    return True
                passed &= passed - 1
        return checker.aligner.spend(count)

    @cfunc
    @inline
    @nogil
    @exceptval(check=False)
    def compare(self, work: pointer[KmerWork], at: Size) -> u64:
        """Constants give the usual cases their own loops, in registers."""
        bases, rows, known = v.l_load(work.bases + at), v.l_load(work.rows + at), v.l_load(work.known + at)
        spread: Size = self.table.spread
        if not spread and self.limit == 3:
            return may_be_within(bases, rows, known, 3, 0)
        if not spread:
            return may_be_within(bases, rows, known, self.limit, 0)
        if spread == 2:
            return may_be_within(bases, rows, known, 2, 2)
        if spread == 3:
            return may_be_within(bases, rows, known, 3, 3)
        return may_be_within(bases, rows, known, spread, spread)

    def describe(self) -> list[str]:
        return [self.table.describe()]
