"""Rabin-Karp: slide a window along the text, keep its hash up to date, and look that up among the keys' hashes.

The hash is a polynomial in BASE, modulo 2**64, so one byte can leave it and another join in constant time. One pass
finds all the keys of one length, however many they are. Equal hashes prove nothing, so each is checked.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size, highest_bit, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.passes import Passes, post
from cython.cimports.hayrake.engines.records import Board
from cython.cimports.libc.string import memcmp

BASE = cython.declare(u64, 0x9E3779B97F4A7C15)


@cfunc
@nogil
@exceptval(check=False)
def hash_of(text: Bytes, length: Size) -> u64:
    value: u64 = 0
    for at in range(length):
        value = (value + text[at]) * BASE
    return value


@cython.final
@cython.cclass
class RabinKarp(Passes):
    """A hash's top bits choose a bucket of keys. Five more choose a bit in `seen`, which turns most windows away."""

    lengths: pointer[u32]
    weights: pointer[u64]  # BASE to the power of each length: what a window's first byte has been multiplied by
    shift: cython.int
    seen: pointer[u32]
    buckets: pointer[u32]  # one more than the rank of a bucket's first key, or zero
    following: pointer[u32]  # likewise, for the key after each in its bucket
    hashes: pointer[u64]

    def __init__(self, dictionary: Dictionary) -> None:
        bounds = dictionary.bounds
        lengths = sorted({bounds[pattern + 1] - bounds[pattern] for pattern in range(dictionary.patterns.count)})
        super().__init__(dictionary, len(lengths), sum(lengths), linear=False)
        self.lengths = cython.cast(pointer[u32], self.allocate(4 * self.passes))
        self.weights = cython.cast(pointer[u64], self.allocate(8 * self.passes))
        for number in range(self.passes):
            self.lengths[number], self.weights[number] = lengths[number], pow(int(BASE), lengths[number], 1 << 64)
        bits: cython.int = max(highest_bit(dictionary.count) + 2, 10)
        self.shift = 64 - bits
        self.seen = cython.cast(pointer[u32], self.allocate(cython.cast(Size, 4) << bits))
        self.buckets = cython.cast(pointer[u32], self.allocate(cython.cast(Size, 4) << bits))
        self.following = cython.cast(pointer[u32], self.allocate(4 * dictionary.count))
        self.hashes = cython.cast(pointer[u64], self.allocate(8 * dictionary.count))
        for rank in range(dictionary.count):
            key = self.key_at(rank)
            value = self.hashes[rank] = hash_of(key.text, key.length)
            bucket: Size = value >> self.shift
            self.seen[bucket] |= cython.cast(u32, 1) << (value >> self.shift - 5 & 31)
            self.following[rank], self.buckets[bucket] = self.buckets[bucket], rank + 1

    @cfunc
    @nogil
    @exceptval(check=False)
    def length_sought(self, number: Size) -> Size:
        return self.lengths[number]

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        length: Size = self.lengths[number]
        base, weight, seen, shift = BASE, self.weights[number], self.seen, self.shift
        value: u64 = hash_of(text, length)
        for start in range(starts):
            if seen[value >> shift] >> (value >> shift - 5 & 31) & 1:
                link: u32 = self.buckets[value >> shift]
                while link:
                    if self.hashes[link - 1] == value:
                        key = self.key_at(link - 1)
                        if key.length == length and memcmp(text + start, key.text, length) == 0:
                            post(board, start, key.id)
                    link = self.following[link - 1]
            value = (value + (text[start + length] - text[start] * weight)) * base

    def describe(self) -> str:
        return f"rabin-karp, with a pass for each of {self.passes:,} lengths"
