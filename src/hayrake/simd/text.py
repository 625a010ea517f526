# build: per instruction set
"""Vector loops over text that know nothing of patterns. Each may write up to two vectors past the end of its output."""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import (
    Bytes,
    Size,
    bit_count,
    i64,
    load64,
    lowest_bit,
    prefetch,
    store32,
    u8,
    u16,
    u32,
    u64,
)
from cython.cimports.libc.string import memcpy


@cfunc
@inline
@nogil
@exceptval(check=False)
def choose(condition: v.words, yes: v.words, no: v.words) -> v.words:
    return (yes & condition) | (no & ~condition)


@cfunc
@inline
@nogil
@exceptval(check=False)
def encode_lanes(units: Bytes, width: cython.int, out: pointer[u8]) -> Size:
    code = v.w_load8(units) if width == 1 else v.w_load16(units) if width == 2 else v.w_load(units)
    one, two, three = (
        v.w_below(code, v.w_splat(0x80)),
        v.w_below(code, v.w_splat(0x800)),
        v.w_below(code, v.w_splat(0x10000)),
    )
    # The four-byte form, from which a shift and a new lead make the shorter ones.
    spread = code >> 18 | (code >> 4 & 0x3F00) | (code << 10 & 0x3F0000) | (code << 24 & 0x3F000000)
    longer = choose(three, spread >> 8 | 0x8080E0, spread | v.w_splat(0x808080F0))
    encoded = choose(one, code, choose(two, spread >> 16 | 0x80C0, longer))
    if v.HAS_COMPRESS:
        used: u64 = v.o_nonzero(v.o_from_words(encoded | 1))
        v.o_store(out, v.o_compress(used, v.o_from_words(encoded)))
        return bit_count(used)
    lengths = one + two + three + 4
    size: Size = 0
    for lane in range(v.WORDS):
        store32(out + size, v.w_lane(encoded, lane))
        size += v.w_lane(lengths, lane)
    return size


def encode_utf8(units: Bytes, count: Size, width: cython.int, out: pointer[u8]) -> Size:
    """Write `count` code points of `width` bytes each as UTF-8, and return its length."""
    size: Size = 0
    rest: Size = count % v.WORDS
    for index in range(count // v.WORDS):
        lanes: Bytes = units + index * v.WORDS * width
        prefetch(lanes + 4096)
        size += encode_lanes(lanes, width, out + size)
    if rest:
        last = v.o_splat(0)
        memcpy(cython.address(last), units + (count - rest) * width, rest * width)
        size += encode_lanes(cython.cast(Bytes, cython.address(last)), width, out + size) - (v.WORDS - rest)
    return size


@cfunc
@inline
@nogil
@exceptval(check=False)
def lower_vector(text: v.octets, out: pointer[u8], stoppers: Bytes) -> u64:
    v.o_store(out, text | (v.o_below(text - 65, v.o_splat(26)) & 32))
    if not stoppers or not v.o_top_bits(text):
        return 0
    return v.o_nonzero(v.o_lookup16(stoppers, text & 15) & v.o_lookup16(stoppers + 16, text >> 4))


def lower_ascii(text: Bytes, size: Size, out: pointer[u8], stoppers: Bytes, found: pointer[u64]) -> Size:
    """Copy `text` with its ASCII letters in lower case, and mark where it holds one of the `stoppers`.

    They are a set of non-ASCII bytes, as tables for the low and the high nibble, or NULL. `found` gets one bit for
    each byte of text. The result is nonzero if any bit is set.
    """
    anywhere: u64 = 0
    for block in range(size // 64):
        prefetch(text + 64 * block + 4096)
        bits: u64 = 0
        for part in range(64 // v.OCTETS):
            at: Size = 64 * block + part * v.OCTETS
            bits |= lower_vector(v.o_load(text + at), out + at, stoppers) << part * v.OCTETS
        found[block] = bits
        anywhere |= bits
    bits = 0
    at = size & -64
    while at < size:
        last = v.o_splat(0)
        memcpy(cython.address(last), text + at, min(size - at, v.OCTETS))
        bits |= lower_vector(last, out + at, stoppers) << (at & 63)
        at += v.OCTETS
    found[size // 64] = bits
    return (anywhere | bits) != 0


def index_characters(text: Bytes, size: Size, leads: pointer[u64], totals: pointer[i64]) -> cython.void:
    """For each 64 bytes of padded UTF-8: which of them begin a character, and how many characters come before."""
    total: i64 = 0
    for block in range(size // 64 + 1):
        trailing: u64 = 0
        for part in range(64 // v.OCTETS):
            lanes = v.o_load(text + 64 * block + part * v.OCTETS)
            trailing |= v.o_equal(lanes & 0xC0, v.o_splat(0x80)) << part * v.OCTETS
        leads[block], totals[block] = ~trailing, total
        total += bit_count(~trailing)


def characters_before(leads: pointer[u64], totals: pointer[i64], at: Size) -> Size:
    """Read the index that `index_characters` made."""
    return totals[at >> 6] + bit_count(leads[at >> 6] & (cython.cast(u64, 1) << (at & 63)) - 1)


def common_length(first: Bytes, second: Bytes, most: Size) -> Size:
    """How many bytes two padded texts begin with alike, up to `most`."""
    for at in range(0, most, 8):  # a vector would often touch one more cache line
        difference: u64 = load64(first + at) ^ load64(second + at)
        if difference:
            return min(at + lowest_bit(difference) // 8, most)
    return most


def count_byte(text: Bytes, size: Size, value: u8) -> Size:
    total: Size = 0
    for index in range(size // v.OCTETS):
        total += bit_count(v.o_equal(v.o_load(text + index * v.OCTETS), v.o_splat(value)))
    for at in range(size - size % v.OCTETS, size):
        total += text[at] == value
    return total


@cfunc
def tabulate_bits() -> Block:
    """For each value of a byte, eight 16-bit numbers, of which the first few are the places of its set bits."""
    table = zeros(256 * 16)
    value: cython.int
    for value in range(256):
        places = cython.cast(pointer[u16], table.data) + 8 * value
        bits: u64 = value
        for index in range(bit_count(bits)):
            places[index] = lowest_bit(bits)
            bits &= bits - 1
    return table


bit_places = cython.declare(Block, tabulate_bits())


@cfunc
@inline
@nogil
@exceptval(check=False)
def list_word(bits: u64, base: u64, out: pointer[u16], places: Bytes, sparse: cython.bint) -> Size:
    """Write `base` plus the place of each set bit."""
    size: Size = 0
    if v.HAS_COMPRESS:
        lanes = v.o_compress(bits, v.o_iota())
        v.o_store_wide(out, lanes, 0, base)
        if bit_count(bits) > 32:
            v.o_store_wide(out + 32, lanes, 1, base)
    elif sparse:
        rest: u64 = bits
        while size < 3 or rest:  # the first three go out unconditionally, so that this is seldom mispredicted
            out[size] = base + lowest_bit(rest | cython.cast(u64, 1) << 63)
            rest &= rest - 1
            size += 1
    else:
        for shift in range(0, 64, 8):
            byte: u64 = bits >> shift & 255
            v.store_eight_plus(out + size, places + 16 * byte, base + shift)
            size += bit_count(byte)
    return bit_count(bits)


def list_set_bits(masks: pointer[cython.const[u64]], count: Size, out: pointer[u16]) -> Size:
    """Write the places of the set bits in up to 1,024 padded masks, and return how many there are."""
    places: Bytes = bit_places.data
    size: Size = 0
    if count <= 4:  # a vector load would have to wait for the stores that have just written these
        for word in range(count):
            size += list_word(masks[word], 64 * word, out + size, places, True) if masks[word] else 0
        return size
    for first in range(0, count, 32):
        # Two bits for each of 32 masks, set where that half of it is not zero.
        busy: u64 = 0
        for part in range(64 // v.WORDS):
            empty: u64 = v.w_equal(v.w_load(masks + first + part * (v.WORDS // 2)), v.w_splat(0))
            busy |= empty << part * v.WORDS
        busy = ~(busy & busy >> 1) & cython.cast(u64, 0x5555555555555555) >> 2 * max(first + 32 - count, 0)
        sparse: cython.bint = size <= first if first else bit_count(busy) < 16
        while busy:
            index: Size = first + (lowest_bit(busy) >> 1)
            busy &= busy - 1
            size += list_word(masks[index], 64 * index, out + size, places, sparse)
    return size


def keep_chosen(
    values: pointer[cython.const[u16]], masks: pointer[cython.const[u64]], count: Size, out: pointer[u16]
) -> Size:
    """Copy the values whose bits are set in `count` padded masks to another array. Return how many there are."""
    size: Size = 0
    if v.HAS_COMPRESS:
        for half in range(2 * count):
            mask: u32 = cython.cast(pointer[u32], masks)[half]
            v.o_store(out + size, v.o_compress_pairs(mask, v.o_load(values + 32 * half)))
            size += bit_count(mask)
        return size
    size = list_set_bits(masks, count, out)
    for index in range(size):
        out[index] = values[out[index]]
    return size
