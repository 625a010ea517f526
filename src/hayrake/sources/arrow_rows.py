"""Arrow's layouts of strings and bits, which nanoarrow hands over as addresses."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i32, i64, load32, load64, prefetch, u8, u64
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.sources.rows import Rows
from cython.cimports.libc.string import memcpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@cython.cclass
class ArrowRows(Rows):
    array: Any
    validity: Bytes  # NULL if there are no nulls
    skipped: Size

    @cfunc
    def open_array(self, array: Any, unicode: cython.bint) -> tuple[int, ...]:
        """Return the addresses of its buffers."""
        self.open(array.length, unicode, True)
        self.array, self.skipped, addresses = array, array.offset, array.buffers
        self.validity = at_address(addresses[0]) if array.null_count else cython.NULL
        return addresses

    @cython.final
    @cfunc
    @inline
    @exceptval(check=False)
    def is_null(self, row: Size) -> cython.bint:
        at: Size = self.skipped + row
        return self.validity != cython.NULL and not self.validity[at >> 3] >> (at & 7) & 1


@cython.final
@cython.cclass
class OffsetRows(ArrowRows):
    """The types string and binary, and their `large` forms. Their rows lie end to end, and are searched in place."""

    bounds: Bytes
    data: Bytes
    large: cython.bint

    def __init__(self, array: Any, unicode: cython.bint, large: cython.bint) -> None:
        addresses = self.open_array(array, unicode)
        self.bounds, self.data, self.large = at_address(addresses[1]), at_address(addresses[2]), large
        if not self.data:  # every row is empty
            self.data = self.nulls.data
        self.likely_size = self.start_of(self.count) - self.start_of(0) if self.count else 0

    @cfunc
    @inline
    @exceptval(check=False)
    def start_of(self, row: Size) -> Size:
        if self.large:
            return cython.cast(pointer[i64], self.bounds)[self.skipped + row]
        return cython.cast(pointer[i32], self.bounds)[self.skipped + row]

    @cfunc
    @exceptval(-2)
    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        text[0] = self.data + self.start_of(row)
        return -1 if self.is_null(row) else self.start_of(row + 1) - self.start_of(row)

    @cfunc
    @exceptval(-1)
    def gather(self, batch: Source, size: Size, most: Size) -> cython.int:
        bounds = cython.cast(pointer[i64], self.offsets.data)
        first: Size = self.done
        origin = self.start_of(first)
        count: Size = 0
        while count < most and bounds[count] < size:
            count += 1
            bounds[count] = self.start_of(first + count) - origin
        for index in range(count if self.validity else 0):
            if self.is_null(first + index):
                if bounds[index + 1] != bounds[index]:  # it hides some text, which must not be searched
                    return Rows.gather(self, batch, size, most)
                self.mark_null(first + index)
        self.done, batch.data = first + count, self.data + origin
        return 0


@cython.final
@cython.cclass
class ViewRows(ArrowRows):
    """String and binary views, as in Polars. Each has 16 bytes: a length, and then up to 12 bytes of text or else a
    prefix, a buffer's number and an offset."""

    views: Bytes
    table: Block
    starts: pointer[Bytes]  # where each buffer starts and ends, with the views themselves first
    ends: pointer[Bytes]

    def __init__(self, array: Any, unicode: cython.bint) -> None:
        addresses = self.open_array(array, unicode)
        count: Size = len(addresses) - 2
        sizes = cython.cast(pointer[i64], at_address(addresses[count + 1]))
        self.table = zeros(16 * count)
        self.starts = cython.cast(pointer[Bytes], self.table.data)
        self.ends = self.starts + count
        for index in range(count):
            self.starts[index] = at_address(addresses[index + 1])
            self.ends[index] = self.starts[index] + (sizes[index - 1] if index else 16 * (self.skipped + self.count))
            self.likely_size += sizes[index - 1] if index else 12 * self.count
        self.likely_size = min(self.likely_size, 4096 * self.count)  # a slice has all its parent's buffers
        self.views = self.starts[0] + 16 * self.skipped

    @cfunc
    @inline
    @exceptval(check=False)
    def follow(self, row: Size, text: pointer[Bytes]) -> Size:
        """Point at the row's text, and return which buffer has it. Short and long rows mix, so it does not branch."""
        view: Bytes = self.views + 16 * row
        is_long: Size = -cython.cast(Size, load32(view) > 12)
        buffer: Size = (cython.cast(Size, load32(view + 8)) + 1) & is_long
        text[0] = self.starts[buffer] + (load32(view + 12) & is_long | 16 * (self.skipped + row) + 4 & ~is_long)
        return buffer

    @cfunc
    @exceptval(-2)
    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        if self.is_null(row):
            return -1
        self.follow(row, text)
        return load32(self.views + 16 * row)

    @cfunc
    @exceptval(-1)
    def gather(self, batch: Source, size: Size, most: Size) -> cython.int:
        bounds = cython.cast(pointer[i64], self.offsets.data)
        text = cython.declare(Bytes)
        self.text.size = 0
        self.text.reserve(min(size, 64 * most))
        out = self.text.data
        first: Size = self.done
        count: Size = 0
        filled: Size = 0
        while count < most and filled < size:
            if self.is_null(first + count):
                self.mark_null(first + count)
            else:
                length: Size = load32(self.views + 16 * (first + count))
                buffer = self.follow(first + count, cython.address(text))
                prefetch(text + 2048)
                # A copy of a fixed size has no branches. What it takes too much is overwritten by the next row.
                if length <= 128 and text + 128 <= self.ends[buffer] and filled + length <= self.text.capacity:
                    memcpy(out + filled, text, 128)
                elif length >= size // 4:  # a batch by itself, which needs no copy
                    if filled:
                        break
                    out, most = cython.cast(pointer[u8], text), count + 1
                else:
                    self.text.size = filled
                    self.text.append(text, length)
                    out = self.text.data
                filled += length
            count += 1
            bounds[count] = filled
        self.done, batch.data = first + count, out
        return 0


@cfunc
def at_address(address: object) -> Bytes:
    return cython.cast(Bytes, cython.cast(u64, address))


def bitmap(flags: Block, inverted: cython.bint) -> Block:
    """One bit for each byte of `flags`, which are 0 or 1."""
    bits = zeros((flags.size + 7) // 8)
    for index in range(bits.size):
        eight: u64 = load64(flags.data + 8 * index) ^ inverted * cython.cast(u64, 0x0101010101010101)
        bits.data[index] = eight * cython.cast(u64, 0x0102040810204080) >> 56
    return bits
