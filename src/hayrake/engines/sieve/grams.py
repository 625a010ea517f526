# build: per instruction set
"""Bloom filters in memory, over grams of up to 16 bytes. A gram sets two bits of one 32-bit cell.

Probing goes a batch at a time, in loops that each do one thing: hash, fetch the cells, test the bits. The fetch is
plain loads, which are faster than a vector gather and serve every instruction set.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Bytes, Size, highest_bit, load64, prefetch, u8, u16, u32, u64
from cython.cimports.hayrake.engines.sieve.layout import BATCH, CHOICE_BITS, HANDFUL, Band, Filter, Scratch
from cython.cimports.hayrake.simd.text import keep_chosen, list_set_bits
from cython.cimports.libc.string import memset


@cfunc
@inline
@nogil
@exceptval(check=False)
def hash_gram(text: Bytes, filter: Filter, wide: cython.bint) -> u64:
    """The index of a cell, followed by CHOICE_BITS that choose its two bits."""
    return (load64(text) * filter.low + (load64(text + 8) * filter.high if wide else 0)) >> filter.shift


@cfunc
@inline
@nogil
@exceptval(check=False)
def hash_eight(text: Bytes, order: v.octets, filter: Filter, wide: cython.bint) -> v.quads:
    """`hash_gram` before its shift, for the grams that `order` picks out of 128 bytes."""
    hashes: v.quads = v.q_from_octets(v.o_lookup128(text, order)) * filter.low
    if wide:
        hashes += v.q_from_octets(v.o_lookup128(text, order + 8)) * filter.high
    return hashes


@cfunc
@inline
@nogil
@exceptval(check=False)
def bits_of(hashed: u64) -> u32:
    one: u32 = 1
    return one << (hashed & 31) | one << (hashed >> 5 & 31)


def append_zeros(filters: Block, size: Size) -> Size:
    """Add a table to `filters`, and return its offset. Sizes are multiples of 64, so that each starts a cache line."""
    memset(filters.extend(size), 0, size)
    return filters.size - size


def new_filter(filters: Block, entries: Size, gram: cython.int) -> Filter:
    """Add an empty filter. It lets 1 or 2% of other grams through, and fewer if that leaves it small."""
    needed: cython.int = highest_bit(max(entries, 32) - 1) + 1
    bits: cython.int = min(needed + 2, 13) if needed <= 13 else needed if needed <= 16 else min(needed - 1, 22)
    filter = cython.declare(Filter)
    filter.cells, filter.shift = append_zeros(filters, cython.cast(Size, 4) << bits), 64 - CHOICE_BITS - bits
    filter.low = cython.cast(u64, 0x9E3779B97F4A7C15) << 64 - 8 * min(gram, 8)
    filter.high = cython.cast(u64, 0xD6E8FEB86659FD93) << 128 - 8 * gram if gram > 8 else 0
    return filter


def add_grams(filter: pointer[cython.const[Filter]], filters: pointer[u8], text: Bytes, count: Size) -> cython.void:
    """Enter the grams at the first `count` positions of `text`."""
    cells = cython.cast(pointer[u32], filters + filter.cells)
    for at in range(count):
        hashed = hash_gram(text + at, filter[0], True)
        cells[hashed >> CHOICE_BITS] |= bits_of(hashed)


@cfunc
@nogil
@exceptval(check=False)
def test_cells(scratch: pointer[Scratch], count: Size) -> Size:
    """Mark which of the batch's hashes have their bits set in their cells. Return the number of masks."""
    for first in range(0, count, 64):
        mask: u64 = 0
        for part in range(64 // v.WORDS):
            hashes = v.w_load(scratch.hashes + first + part * v.WORDS)
            bits = v.w_bit(hashes) | v.w_bit(hashes >> 5)
            mask |= (
                cython.cast(u64, v.w_equal(v.w_load(scratch.cells + first + part * v.WORDS) & bits, bits))
                << part * v.WORDS
            )
        scratch.masks[first >> 6] = mask & ~cython.cast(u64, 0) >> max(first + 64 - count, 0)
    return (count + 63) >> 6


@cfunc
@inline
@nogil
@exceptval(check=False)
def probe_listed(
    filter: Filter,
    cells: pointer[u32],
    text: Bytes,
    positions: pointer[u16],
    count: Size,
    scratch: pointer[Scratch],
    wide: cython.bint,
) -> cython.void:
    for first in range(0, count, 8):
        for lane in range(8):
            hashed = hash_gram(text + positions[first + lane], filter, wide)
            scratch.hashes[first + lane], scratch.cells[first + lane] = hashed, cells[hashed >> CHOICE_BITS]


def keep(
    filter: pointer[cython.const[Filter]], filters: Bytes, text: Bytes, count: Size, scratch: pointer[Scratch]
) -> Size:
    """Copy to `scratch.survivors` those of the first `count` of `scratch.positions` that pass. Return how many."""
    cells = cython.cast(pointer[u32], filters + filter.cells)
    kept: Size = 0
    if count <= HANDFUL:
        for index in range(count):
            hashed = hash_gram(text + scratch.positions[index], filter[0], True)
            scratch.survivors[kept] = scratch.positions[index]
            kept += bits_of(hashed) & ~cells[hashed >> CHOICE_BITS] == 0
        return kept
    memset(scratch.positions + count, 0, 16)
    for batch in range((count + BATCH - 1) // BATCH):
        positions: pointer[u16] = scratch.positions + batch * BATCH
        size: Size = min(count - batch * BATCH, BATCH)
        if filter.high:
            probe_listed(filter[0], cells, text, positions, size, scratch, True)
        else:
            probe_listed(filter[0], cells, text, positions, size, scratch, False)
        kept += keep_chosen(positions, scratch.masks, test_cells(scratch, size), scratch.survivors + kept)
    return kept


@cfunc
@inline
@nogil
@exceptval(check=False)
def probe_strided(
    filter: Filter,
    cells: pointer[u32],
    text: Bytes,
    stride: Size,
    count: Size,
    scratch: pointer[Scratch],
    wide: cython.bint,
) -> cython.void:
    lookahead: Size = scratch.lookahead
    if not v.HAS_LOOKUP128:
        for first in range(0, count, 4):
            prefetch(text + lookahead)
            for lane in range(4):
                hashed = hash_gram(text, filter, wide)
                scratch.hashes[first + lane], scratch.cells[first + lane] = hashed, cells[hashed >> CHOICE_BITS]
                text += stride
        return
    order = (v.o_iota() >> 3) * cython.cast(u8, stride) + (v.o_iota() & 7)
    for first in range(0, count, 16):
        for line in range(0, 16 * stride, 64):
            prefetch(text + line + lookahead)
        hashes = v.w_high_halves(
            hash_eight(text, order, filter, wide), hash_eight(text + 8 * stride, order, filter, wide)
        )
        hashes >>= cython.cast(cython.int, filter.shift - 32)
        v.w_store(scratch.hashes + first, hashes)
        v.w_store(scratch.cells + first, hashes >> CHOICE_BITS)
        text += 16 * stride
    for first in range(0, count, 16):
        for lane in range(16):
            scratch.cells[first + lane] = cells[scratch.cells[first + lane]]


def sample(
    filter: pointer[cython.const[Filter]],
    filters: Bytes,
    text: Bytes,
    size: Size,
    stride: Size,
    scratch: pointer[Scratch],
) -> Size:
    """Probe the last position in each run of `stride`. List in `scratch.survivors` the first of each that passes."""
    cells = cython.cast(pointer[u32], filters + filter.cells)
    count: Size = (size + stride - 1) // stride
    kept: Size = 0
    for batch in range((count + BATCH - 1) // BATCH):
        origin: Size = batch * BATCH * stride
        probes: Size = min(count - batch * BATCH, BATCH)
        if filter.high:
            probe_strided(filter[0], cells, text + origin + stride - 1, stride, probes, scratch, True)
        else:
            probe_strided(filter[0], cells, text + origin + stride - 1, stride, probes, scratch, False)
        out: pointer[u16] = scratch.survivors + kept
        probes = list_set_bits(scratch.masks, test_cells(scratch, probes), out)
        for index in range(probes):
            out[index] = origin + out[index] * stride
        kept += probes
    return kept


def new_offsets(band: pointer[Band], filters: Block) -> cython.int:
    """Add the table that leads from a window to the starts of the keys that have it: a bit for each offset."""
    band.offsets = append_zeros(filters, cython.cast(Size, 8) << 64 - band.filter.shift - CHOICE_BITS)
    return 0


def add_offset(band: pointer[cython.const[Band]], filters: pointer[u8], window: Bytes, offset: Size) -> cython.void:
    entry: u64 = hash_gram(window, band.filter, True) >> CHOICE_BITS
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
        starts: u64 = offsets[hash_gram(text + window, filter, True) >> CHOICE_BITS]
        marks[window >> 6] |= starts << 1 << (window & 63)
        marks[(window >> 6) + 1] |= starts >> 63 - (window & 63)
