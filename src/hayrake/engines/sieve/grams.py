# build: per instruction set
"""Tables in memory that are indexed by the hash of a gram of up to 16 bytes.

The loops are scalar and free of branches. A vector gather is no faster than as many plain loads, and plain loads
serve every instruction set.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, bit_count, highest_bit, load64, prefetch, u8, u16, u32, u64
from cython.cimports.hayrake.engines.sieve.layout import Band, Filter
from cython.cimports.libc.string import memset

# A table of offsets has as many entries as its filter has cells.
OFFSETS_SHIFT = cython.declare(cython.int, 8)


@cfunc
def tabulate_stamps() -> Block:
    """256 words with three bits set. A gram sets those of one of them in one cell, so a probe is one load."""
    table = zeros(4 * 256)
    state: u32 = 1
    for index in range(256):
        stamp: u32 = 0
        while bit_count(stamp) < 3:
            state = state * 747796405 + 12345
            stamp |= cython.cast(u32, 1) << (state >> 27)
        cython.cast(pointer[u32], table.data)[index] = stamp
    return table


stamp_table = cython.declare(Block, tabulate_stamps())


@cfunc
@inline
@nogil
@exceptval(check=False)
def hash_gram(text: Bytes, filter: Filter, wide: cython.bint) -> u64:
    """The index of a cell, followed by eight bits that choose a stamp."""
    return (load64(text) * filter.low + (load64(text + 8) * filter.high if wide else 0)) >> filter.shift


@cfunc
@inline
@nogil
@exceptval(check=False)
def holds(cells: pointer[u32], stamps: pointer[u32], hashed: u64) -> cython.bint:
    return (stamps[hashed & 255] & ~cells[hashed >> 8]) == 0


@cfunc
def append_zeros(filters: Block, size: Size) -> Size:
    memset(filters.extend(size), 0, size)
    return filters.size - size


def new_filter(filters: Block, entries: Size, gram: cython.int) -> Filter:
    """Add an empty Bloom filter to `filters`. It lets about 1% of other grams through, and fewer if it is small."""
    needed: cython.int = highest_bit(max(entries, 32) - 1) + 1
    bits: cython.int = needed + 2 if needed <= 11 else 13 if needed <= 13 else needed if needed <= 16 else needed - 1
    filter = cython.declare(Filter)
    filter.cells, filter.shift = append_zeros(filters, cython.cast(Size, 4) << bits), 56 - bits
    filter.low = cython.cast(u64, 0x9E3779B97F4A7C15) << 64 - 8 * min(gram, 8)
    filter.high = cython.cast(u64, 0xD6E8FEB86659FD93) << 128 - 8 * gram if gram > 8 else 0
    return filter


def add_grams(filter: pointer[cython.const[Filter]], filters: pointer[u8], text: Bytes, count: Size) -> cython.void:
    """Enter the grams at the first `count` positions of `text`."""
    cells, stamps = cython.cast(pointer[u32], filters + filter.cells), cython.cast(pointer[u32], stamp_table.data)
    for at in range(count):
        hashed = hash_gram(text + at, filter[0], True)
        cells[hashed >> 8] |= stamps[hashed & 255]


@cfunc
@inline
@nogil
@exceptval(check=False)
def keep_listed(
    filter: Filter,
    filters: Bytes,
    text: Bytes,
    positions: pointer[cython.const[u16]],
    count: Size,
    out: pointer[u16],
    wide: cython.bint,
) -> Size:
    cells, stamps = cython.cast(pointer[u32], filters + filter.cells), cython.cast(pointer[u32], stamp_table.data)
    kept: Size = 0
    for index in range(count):
        position: Size = positions[index]
        out[kept] = position
        kept += holds(cells, stamps, hash_gram(text + position, filter, wide))
    return kept


def keep(
    filter: pointer[cython.const[Filter]],
    filters: Bytes,
    text: Bytes,
    positions: pointer[cython.const[u16]],
    count: Size,
    out: pointer[u16],
) -> Size:
    """Copy the positions whose gram is in the filter, and return how many."""
    if filter.high:
        return keep_listed(filter[0], filters, text, positions, count, out, True)
    return keep_listed(filter[0], filters, text, positions, count, out, False)


@cfunc
@inline
@nogil
@exceptval(check=False)
def keep_sampled(
    filter: Filter, filters: Bytes, text: Bytes, size: Size, stride: Size, out: pointer[u16], wide: cython.bint
) -> Size:
    cells, stamps = cython.cast(pointer[u32], filters + filter.cells), cython.cast(pointer[u32], stamp_table.data)
    kept: Size = 0
    position: Size = 0
    text += stride - 1
    while position < size:
        prefetch(text + position + 4096)
        for _ in range(4):
            out[kept] = position
            kept += holds(cells, stamps, hash_gram(text + position, filter, wide))
            position += stride
    return kept


def sample(
    filter: pointer[cython.const[Filter]], filters: Bytes, text: Bytes, size: Size, stride: Size, out: pointer[u16]
) -> Size:
    """Probe the last position in each run of `stride`, and list the first position of the runs that pass."""
    if filter.high:
        return keep_sampled(filter[0], filters, text, size, stride, out, True)
    return keep_sampled(filter[0], filters, text, size, stride, out, False)


def new_offsets(band: pointer[Band], filters: Block) -> cython.int:
    """Add the table that leads from a window to the starts of the keys that have it: one bit for each offset."""
    band.offsets = append_zeros(filters, cython.cast(Size, 8) << 64 - band.filter.shift - OFFSETS_SHIFT)
    return 0


def add_offset(band: pointer[cython.const[Band]], filters: pointer[u8], window: Bytes, offset: Size) -> cython.void:
    entry: u64 = hash_gram(window, band.filter, True) >> OFFSETS_SHIFT
    cython.cast(pointer[u64], filters + band.offsets)[entry] |= cython.cast(u64, 1) << 63 - offset


def mark_starts(
    band: pointer[cython.const[Band]],
    filters: Bytes,
    text: Bytes,
    windows: pointer[cython.const[u16]],
    count: Size,
    marks: pointer[u64],
) -> cython.void:
    """For each start that one of the windows allows, set bit `start + 64` of `marks`."""
    filter: Filter = band.filter
    offsets = cython.cast(pointer[u64], filters + band.offsets)
    if not band.spread:
        for index in range(count):
            marks[(windows[index] >> 6) + 1] |= cython.cast(u64, 1) << (windows[index] & 63)
        return
    for index in range(count):
        window: Size = windows[index]
        starts: u64 = offsets[hash_gram(text + window, filter, True) >> OFFSETS_SHIFT]
        marks[window >> 6] |= starts << 1 << (window & 63)
        marks[(window >> 6) + 1] |= starts >> 63 - (window & 63)
