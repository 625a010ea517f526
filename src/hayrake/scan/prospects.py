"""`Prospects`: whether the last bytes of a stream may yet turn out to be a key."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, highest_bit, load32, load64, u8, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.libc.string import memcmp

ANY_KEY = 1 << 32


@cfunc
@inline
@nogil
@exceptval(check=False)
def slot(text: Bytes, gram: Size, shift: cython.int) -> u64:
    """A hash of the first 4 or 12 bytes."""
    more: u64 = load64(text + 4) if gram > 4 else 0
    return (load32(text) * cython.cast(u64, 0x9E3779B97F4A7C15) + more * cython.cast(u64, 0xD6E8FEB86659FD93)) >> shift


@cython.final
@cython.cclass
class Prospects:
    """`reaches[slot]` is the length, up to 255, of the longest key whose first bytes hash to the slot."""

    def __init__(self, dictionary: Dictionary) -> None:
        bits: cython.int = min(highest_bit(dictionary.count + 64) + 3, 18)
        self.dictionary, self.shift = dictionary, 64 - bits
        built = "reaches" in dictionary.tables
        if not built:
            dictionary.tables["reaches"] = zeros(1 << bits)
        self.reaches = cython.cast(pointer[u8], table(dictionary.tables, "reaches"))
        for key in range(0 if built else dictionary.patterns.count):
            length: Size = dictionary.bounds[key + 1] - dictionary.bounds[key]
            for gram in range(4, min(length, 12) + 1, 8):
                reach = self.reaches + slot(dictionary.text + dictionary.bounds[key], gram, self.shift)
                reach[0] = max(reach[0], min(length, 255))

    def skip(self, text: Bytes, start: Size, length: Size) -> Size:
        """Move `start` past those from which no key is long enough to reach the last byte of the text."""
        while start < length - 4:
            left: Size = length - start
            if self.reaches[slot(text + start, 12 if left > 12 else 4, self.shift)] >= min(left - 1, 255):
                break
            start += 1
        return start

    def in_doubt(self, text: Bytes, length: Size, at_end: cython.bint, at_dot: cython.bint, rival: Size) -> cython.bint:
        """Whether more text could complete a key below `rival` here, or decide its word test.

        That test is still to come for a key that ends with the text if `at_end`, and before its last byte if `at_dot`.
        """
        if at_dot and length > 1 and self.begins_key(text, length - 1, True, False, rival):
            return True
        return self.begins_key(text, length, at_end, True, rival)

    def begins_key(
        self, text: Bytes, length: Size, equal: cython.bint, longer: cython.bint, rival: Size
    ) -> cython.bint:
        """Whether a key below `rival` is `equal` to the text, or is `longer` and begins with it."""
        bounds = self.dictionary.bounds
        for index in range(self.rank(text, length), self.dictionary.count if rival else 0):
            key: u32 = self.dictionary.order[index]
            size: Size = bounds[key + 1] - bounds[key]
            if size < length or memcmp(self.dictionary.text + bounds[key], text, length):
                break
            if key < rival and (equal if size == length else longer):
                return True
            if not longer:
                break
        return False

    def rank(self, text: Bytes, length: Size) -> Size:
        """How many keys sort before these bytes. Those that begin with them come next."""
        bounds = self.dictionary.bounds
        low: Size = 0
        high: Size = self.dictionary.count
        while low < high:
            middle: Size = (low + high) // 2
            key: u32 = self.dictionary.order[middle]
            size: Size = bounds[key + 1] - bounds[key]
            ordering: cython.int = memcmp(self.dictionary.text + bounds[key], text, min(size, length))
            if ordering < 0 or (ordering == 0 and size < length):
                low = middle + 1
            else:
                high = middle
        return low
