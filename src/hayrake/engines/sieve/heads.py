# build: per instruction set
"""The vector heads. Each tests 64 positions at a time against a band's windows, with tables that sit in registers.

COMPARE    one window: compare its rarest bytes.
BUCKETS    a few: sort them into eight buckets, and look up which buckets allow each byte. With many windows this
           fades into a test for a run of the right class of bytes, which still rules out most of most texts.
REGISTERS  up to a few thousand: hash the window, and probe Bloom filters of 1,024 bits each.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, prefetch, u8, u32, u64
from cython.cimports.hayrake.engines.sieve.layout import (
    BUCKETS,
    COMPARE,
    REGISTERS,
    SAMPLES,
    Band,
    BlockMasks,
    Head,
    Scratch,
)
from cython.cimports.hayrake.simd.text import list_set_bits
from cython.cimports.libc.math import INFINITY


def head_cost(kind: cython.int, size: cython.int) -> cython.float:
    """Nanoseconds per byte of text, measured on Zen 5. Only the ratios matter, and they carry over to other CPUs."""
    vectors: cython.int = 64 // v.OCTETS
    if kind == SAMPLES:  # for each sample, of a gram of this size
        return (0.33 if v.HAS_LOOKUP128 else 0.5) * (1.15 if size > 8 else 1)
    if kind == COMPARE:
        return (0.0145 + 0.0005 * size) * vectors  # memory is the limit
    if kind == REGISTERS:
        return 0.028 + 0.0035 * size if v.HAS_LOOKUP128 else INFINITY
    if v.HAS_LOOKUP128:
        return max(0.008 + 0.003 * size, 0.017)
    return (0.004 + 0.006 * size) * vectors if v.HAS_LOOKUP16 else INFINITY


@cfunc
def tabulate_scrambles() -> Block:
    """Six shuffles of 0 to 127, one for each byte that is hashed, and then 64 bytes with one bit set."""
    table = zeros(6 * 128 + 64)
    state: u32 = 1
    for index in range(6 * 128):
        state = state * 747796405 + 12345
        other: Size = (index & -128) + (state >> 16) % (index % 128 + 1)
        table.data[index] = table.data[other]
        table.data[other] = index % 128
    for index in range(64):
        table.data[6 * 128 + index] = 1 << ((index ^ index >> 3) & 7)
    return table


scramble_table = cython.declare(Block, tabulate_scrambles())


@cfunc
@inline
@nogil
@exceptval(check=False)
def hash_window(band: pointer[cython.const[Band]], scrambles: Bytes, text: Bytes, keys: pointer[v.octets]) -> v.octets:
    """For each position, an index into each of the twelve Bloom filters, and (returned) the bit to test there."""
    total = key = v.o_splat(0)
    for index in range(6):
        keys[index] = v.o_lookup128(scrambles + 128 * index, v.o_load_at(text, band.places[index]))
        total, key = total + keys[index], key ^ keys[index]
    for index in range(6):
        part = keys[index]
        keys[index], keys[index + 6] = key, total ^ part
        key += part
    return v.o_lookup64(scrambles + 6 * 128, total)


def add_to_registers(band: pointer[Band], filters: pointer[u8], window: Bytes) -> cython.void:
    keys = cython.declare(v.twelve_octets)
    bit: u8 = v.o_lane(hash_window(band, scramble_table.data, window, keys), 0)
    for index in range(12):
        filters[band.registers + 128 * index + (v.o_lane(keys[index], 0) & 127)] |= bit


def add_to_bucket(band: pointer[Band], filters: pointer[u8], window: Bytes, bucket: cython.int) -> cython.void:
    for index in range(8):
        table: pointer[u8] = filters + band.buckets + 128 * index
        byte: u8 = window[band.places[index]]
        if v.HAS_LOOKUP128:
            table[byte & 127] |= 1 << bucket
        else:
            table[byte & 15] |= 1 << bucket
            table[16 + (byte >> 4)] |= 1 << bucket


@cfunc
@inline
@nogil
@exceptval(check=False)
def test_positions(
    band: pointer[cython.const[Band]], tables: Bytes, scrambles: Bytes, text: Bytes, kind: cython.int, size: cython.int
) -> u64:
    alive, differences = v.o_splat(255), v.o_splat(0)
    if kind == REGISTERS:
        keys = cython.declare(v.twelve_octets)
        alive = hash_window(band, scrambles, text, keys)
        for index in range(size):
            alive &= v.o_lookup128(tables + 128 * index, keys[index])
        return v.o_nonzero(alive)
    for index in range(size):
        lanes = v.o_load_at(text, band.places[index]) if size > 1 else v.o_load(text + band.places[0])
        table: Bytes = tables + 128 * index
        if kind == COMPARE:
            differences |= lanes ^ v.o_splat(band.values[index])
        elif v.HAS_LOOKUP128:
            alive &= v.o_lookup128(table, lanes)
        else:
            alive &= v.o_lookup16(table, lanes & 15) & v.o_lookup16(table + 16, lanes >> 4)
    return v.o_equal(differences, v.o_splat(0)) if kind == COMPARE else v.o_nonzero(alive)


@cfunc
@inline
@nogil
@exceptval(check=False)
def test_block(
    band: pointer[cython.const[Band]],
    filters: Bytes,
    text: Bytes,
    length: Size,
    scratch: pointer[Scratch],
    kind: cython.int,
    size: cython.int,
) -> Size:
    tables: Bytes = filters + (band.registers if kind == REGISTERS else band.buckets)
    scrambles: Bytes = scramble_table.data
    # The compiler can see that stores to this leave the tables alone, and so loads the tables once.
    upcoming: Bytes = text + scratch.lookahead
    masks = cython.declare(BlockMasks)
    for at in range(0, length, 64):
        prefetch(upcoming + at)
        mask: u64 = 0
        for part in range(64 // v.OCTETS):
            mask |= test_positions(band, tables, scrambles, text + at + part * v.OCTETS, kind, size) << part * v.OCTETS
        masks[at >> 6] = mask
    return list_set_bits(masks, (length + 63) >> 6, scratch.positions)


def run_vector_head(
    band: pointer[cython.const[Band]],
    head: pointer[cython.const[Head]],
    filters: Bytes,
    text: Bytes,
    size: Size,
    scratch: pointer[Scratch],
) -> Size:
    """List in `scratch.positions` where a window may be, rounding `size` up to 64. Return how many."""
    # Each call has constant arguments, so each becomes a loop of its own with its tables in registers.
    if head.kind == COMPARE and head.size == 1:
        return test_block(band, filters, text, size, scratch, COMPARE, 1)
    if head.kind == COMPARE:
        return test_block(band, filters, text, size, scratch, COMPARE, 3)
    if head.kind == REGISTERS and head.size == 4:
        return test_block(band, filters, text, size, scratch, REGISTERS, 4)
    if head.kind == REGISTERS and head.size == 8:
        return test_block(band, filters, text, size, scratch, REGISTERS, 8)
    if head.kind == REGISTERS:
        return test_block(band, filters, text, size, scratch, REGISTERS, 12)
    if head.size == 2:
        return test_block(band, filters, text, size, scratch, BUCKETS, 2)
    if head.size == 4:
        return test_block(band, filters, text, size, scratch, BUCKETS, 4)
    if head.size == 6:
        return test_block(band, filters, text, size, scratch, BUCKETS, 6)
    return test_block(band, filters, text, size, scratch, BUCKETS, 8)
