# build: per instruction set
"""`LaneFilter`: looks for each piece in turn by shift-and with errors (Wu and Manber), with the text in the lanes.

The usual form keeps a bit for each row and steps through the text. This one keeps a bit for each position of the text
and steps through the rows, so one instruction serves hundreds of positions. A *plane* has a bit for each symbol that
fits one class of row, and all pieces share the planes. Each 64-bit lane overlaps the last, so no carry crosses lanes.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, lowest_bit, prefetch, u8, u64
from cython.cimports.hayrake.inexact.checker import Checker
from cython.cimports.hayrake.inexact.filter import Filter
from cython.cimports.hayrake.inexact.layout import GROUP, Lanes, Piece, Probe
from cython.cimports.hayrake.inexact.templates import Templates


@cfunc
@inline
@nogil
@exceptval(check=False)
def advance(
    probe: pointer[Probe], planes: pointer[u64], errors: Size, edits: cython.bint, wanted: u64, ends: pointer[u64]
) -> u64:
    """Mark in `ends` the `wanted` bits of each lane at which the piece ends. Return a bit for each lane with any.

    `within[d]` marks where the rows so far match with at most d errors: for edits by where they end, and for
    mismatches by where they start, which needs fewer shifts.
    """
    within = cython.declare(v.sixteen_longs)
    for index in range(GROUP * (errors + 1)):
        within[index] = ~v.l_splat(0)
    for row in range(cython.cast(Size, probe.piece.rows)):
        plane = planes + probe.classes[row] * (GROUP * v.LONGS)
        for part in range(GROUP):
            fits = v.l_load(plane + part * v.LONGS)
            fits = fits if edits else fits >> v.l_splat(row)
            before = after = v.l_splat(0)
            for level in range(errors + 1):
                old = within[GROUP * level + part]
                after = (old & fits | (before | after)) << 1 | before if edits else old & fits | before
                within[GROUP * level + part], before = after, old
    seen = v.l_splat(0)
    for part in range(GROUP):
        after = within[GROUP * errors + part]
        within[part] = (after if edits else after << v.l_splat(probe.piece.rows)) & v.l_splat(wanted)
        seen |= within[part]
    if not v.o_nonzero(v.o_from_longs(seen)):
        return 0
    lanes: u64 = 0
    for part in range(GROUP):
        v.o_store(ends + part * v.LONGS, v.o_from_longs(within[part]))
        lanes |= v.l_nonzero(within[part]) << part * v.LONGS
    return lanes


@cfunc
@inline
@nogil
@exceptval(check=False)
def find_ends(probe: pointer[Probe], planes: pointer[u64], edits: cython.bint, wanted: u64, ends: pointer[u64]) -> u64:
    """Constants give each case its own loop, with `within` in registers."""
    errors: Size = probe.piece.errors
    if not errors:
        return advance(probe, planes, 0, False, wanted, ends)
    if edits:
        if errors == 1:
            return advance(probe, planes, 1, True, wanted, ends)
        if errors == 2:
            return advance(probe, planes, 2, True, wanted, ends)
        return advance(probe, planes, 3, True, wanted, ends)
    if errors == 1:
        return advance(probe, planes, 1, False, wanted, ends)
    if errors == 2:
        return advance(probe, planes, 2, False, wanted, ends)
    return advance(probe, planes, 3, False, wanted, ends)


@cython.final
@cython.cclass
class LaneFilter(Filter):
    probes: Block
    classes: Block  # the mask and the value of each plane
    count: Size
    reach: Size
    edits: cython.bint

    def __init__(self, templates: Templates, pieces: Block) -> None:
        self.count, self.edits = pieces.size // cython.sizeof(Piece), templates.edits
        self.probes, self.classes = zeros(self.count * cython.sizeof(Probe)), zeros(0)
        numbers: dict[int, int] = {}
        for index in range(self.count):
            probe = cython.cast(pointer[Probe], self.probes.data) + index
            probe.piece = cython.cast(pointer[Piece], pieces.data)[index]
            self.reach = max(self.reach, probe.piece.rows + probe.piece.errors * self.edits)
            for row in range(probe.piece.rows):
                at: Size = templates.bounds[probe.piece.template] + probe.piece.offset + row
                probe.classes[row] = numbers.setdefault(templates.masks[at] << 8 | templates.values[at], len(numbers))
                if 2 * len(numbers) > self.classes.size:
                    self.classes.append(templates.masks + at, 1)
                    self.classes.append(templates.values + at, 1)

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, checker: Checker, first: Size, stop: Size) -> cython.int:
        checker.scratch.reserve(self.classes.size * GROUP * v.OCTETS // 2 + 64)
        planes = cython.cast(pointer[u64], cython.cast(Size, checker.scratch.data) + 63 & -64)
        probes = cython.cast(pointer[Probe], self.probes.data)
        ends = cython.declare(Lanes)
        stride: Size = 64 - self.reach
        base: Size = first
        while base <= stop:
            self.fill_planes(checker.symbols.data + base, min((stop - base) // stride + 1, GROUP * v.LONGS), planes)
            # The next chunk, so that the wait for memory overlaps with this work.
            for line in range(GROUP * v.LONGS * stride // 64 + 1):
                prefetch(checker.symbols.text + checker.symbols.size + base + 64 * line)
            # The first bits of a lane repeat the last of the lane before, unless there is none.
            wanted: u64 = ~cython.cast(u64, 0) << (self.reach if base > first else 0)
            for index in range(self.count):
                probe = probes + index
                lanes: u64 = find_ends(probe, planes, self.edits, wanted, ends)
                while lanes:
                    lane: Size = lowest_bit(lanes)
                    end: Size = base + lane * stride + lowest_bit(ends[lane])
                    if end > stop:
                        break
                    ends[lane] &= ends[lane] - 1
                    lanes &= lanes - (ends[lane] == 0)
                    if checker.consider(probe.piece.template, end - probe.piece.rows - probe.piece.offset):
                        return True
            checker.aligner.spend(4 * self.count)
            base += GROUP * v.LONGS * stride
        return False

    @cfunc
    @nogil
    @exceptval(check=False)
    def fill_planes(self, text: Bytes, lanes: Size, planes: pointer[u64]) -> cython.void:
        stride: Size = 64 - self.reach
        for number in range(self.classes.size // 2):
            mask: u8 = self.classes.data[2 * number]
            value: u8 = self.classes.data[2 * number + 1]
            for lane in range(lanes):
                bits: u64 = 0
                for part in range(64 // v.OCTETS):
                    symbols = v.o_load(text + lane * stride + part * v.OCTETS)
                    bits |= v.o_equal(symbols & v.o_splat(mask), v.o_splat(value)) << part * v.OCTETS
                planes[number * GROUP * v.LONGS + lane] = bits

    def describe(self) -> list[str]:
        return [f"{self.count:,} pieces by shift-and, over {self.classes.size // 2} planes"]

    def memory(self) -> int:
        return self.probes.size
