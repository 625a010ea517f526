"""`Rows`: the strings of a column, handed to the scan many at a time, end to end."""

from __future__ import annotations

import cython
from cython import cfunc, pointer
from cython.cimports.cpython.list import PyList_GET_ITEM
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import encoded
from cython.cimports.hayrake.base.system import (
    PyUnicode_DATA,
    PyUnicode_GET_LENGTH,
    PyUnicode_IS_ASCII,
    PyUnicode_KIND,
    PyUnicode_READY,
)
from cython.cimports.hayrake.base.types import Bytes, Size, i64, prefetch, u64
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.simd.text import encode_utf8
from cython.cimports.libc.string import memcpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@cython.cclass
class Rows:
    """`count` strings, which are `str` if `unicode`. If they are not `typed`, all are null.

    The batch in hand has the rows from `first` to `done`. A null row is empty there, and has its byte set in `nulls`.
    """

    def __init__(self, count: Size, unicode: cython.bint, typed: cython.bint = True) -> None:
        self.open(count, unicode, typed)

    def open(self, count: Size, unicode: cython.bint, typed: cython.bint) -> cython.int:
        """Subclasses call this, which costs far less than `__init__`."""
        self.count, self.unicode, self.typed = count, unicode, typed
        self.nulls, self.text, self.offsets = zeros(count), Block.__new__(Block), Block.__new__(Block)
        return 0

    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        """Point at a row's bytes, which last until the next call, and return their number, or -1 for a null."""
        raise NotImplementedError

    def next_batch(self, size: Size) -> Source:
        """The next rows, of about `size` bytes in all. It lasts until the next call."""
        most: Size = min(self.count - self.done, size // 16 + 1)
        self.first = self.done
        self.offsets.reserve(8 * (most + 1))
        bounds = cython.cast(pointer[i64], self.offsets.data)
        bounds[0] = 0
        batch: Source = Source.__new__(Source)
        self.gather(batch, size, most)
        batch.owner, batch.bounds, batch.rows = self, bounds, self.done - self.first
        batch.length = batch.stop = bounds[batch.rows]
        return batch

    def gather(self, batch: Source, size: Size, most: Size) -> cython.int:
        """Move `done` on by 1 to `most` rows, write where each ends to `offsets`, and point the batch at their text."""
        ends = cython.cast(pointer[i64], self.offsets.data) + 1
        text = cython.declare(Bytes)
        block: Block = self.text
        block.size = 0
        block.reserve(min(size, 64 * most))
        for index in range(most):
            length = self.locate(self.done, cython.address(text))
            if length < 0:
                self.mark_null(self.done)
            else:
                if block.size + length > block.capacity:
                    block.reserve(block.size + length)
                memcpy(block.data + block.size, text, length)
                block.size += length
            ends[index] = block.size
            self.done += 1
            if block.size >= size:
                break
        batch.data = block.data
        return 0

    def mark_null(self, row: Size) -> cython.void:
        self.null_count += 1 - self.nulls.data[row]
        self.nulls.data[row] = 1

    def texts(self) -> list[Any]:
        """Each row as a `str`, as `bytes` or as None."""
        text = cython.declare(Bytes)
        texts: list[Any] = [None] * self.count
        for row in range(self.count):
            length = self.locate(row, cython.address(text))
            if length >= 0:
                texts[row] = text_object(text, length, self.unicode)
        return texts


@cython.final
@cython.cclass
class ObjectRows(Rows):
    """A list of all `str` or all bytes-like objects. None is null, and so are NaN and `pandas.NA`."""

    def __init__(self, items: list[Any]) -> None:
        self.items, self.scratch = items, Block.__new__(Block)
        while self.first_text < len(items) and is_null(items[self.first_text]):
            self.first_text += 1
        typed: cython.bint = self.first_text < len(items)
        self.open(len(items), not typed or isinstance(items[self.first_text], str), typed)

    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        if len(self.items) != self.count:
            raise RuntimeError("the list changed size during the search")
        prefetch(PyList_GET_ITEM(self.items, min(row + 16, self.count - 1)))
        item = self.items[row]
        if self.unicode and type(item) is str and PyUnicode_READY(item) == 0 and PyUnicode_IS_ASCII(item):
            text[0] = cython.cast(Bytes, PyUnicode_DATA(item))
            return PyUnicode_GET_LENGTH(item)
        if not self.unicode and type(item) is bytes:
            text[0] = cython.cast(Bytes, item)
            return len(cython.cast(bytes, item))
        return self.convert(row, item, text)

    def convert(self, row: Size, item: Any, text: pointer[Bytes]) -> Size:
        self.scratch.size = 0
        if self.unicode and isinstance(item, str):
            PyUnicode_READY(item)
            length: Size = PyUnicode_GET_LENGTH(item)
            self.scratch.reserve(4 * length)
            text[0] = self.scratch.data
            return encode_utf8(
                cython.cast(Bytes, PyUnicode_DATA(item)), length, PyUnicode_KIND(item), self.scratch.data
            )
        if is_null(item):
            return -1
        name = type(item).__name__
        try:
            data = encoded(item)
        except TypeError:
            raise TypeError(f"row {row} must be str, bytes-like or None, not {name}") from None
        if self.unicode or isinstance(item, str):
            first = "str" if self.unicode else "bytes-like"
            raise TypeError(f"row {row} is {name}, but row {self.first_text} is {first}: use one or the other")
        text[0] = cython.cast(Bytes, memcpy(self.scratch.extend(len(data)), cython.cast(Bytes, data), len(data)))
        return len(data)


@cython.final
@cython.cclass
class CodedRows(Rows):
    """A categorical column: each row is an index into `values`. Addresses must stay valid while `owner` lives.

    A row is null if its code is negative, or its bit in the Arrow bitmap `validity` is clear. The first `skipped` codes
    and bits belong to no row.
    """

    def __init__(
        self,
        owner: object,
        values: Rows,
        count: Size,
        codes: u64,
        width: cython.int,
        is_signed: cython.bint,
        validity: u64 = 0,
        skipped: Size = 0,
    ) -> None:
        self.open(count, values.unicode, values.typed)
        self.owner, self.values, self.width, self.is_signed, self.skipped = owner, values, width, is_signed, skipped
        self.codes, self.validity = cython.cast(Bytes, codes), cython.cast(Bytes, validity)

    def code_at(self, row: Size) -> Size:
        at: Size = self.skipped + row
        if self.validity and not self.validity[at >> 3] >> (at & 7) & 1:
            return -1
        code: Bytes = self.codes + at * self.width
        if self.is_signed and code[self.width - 1] & 0x80:
            return -1
        index: u64 = 0
        for place in range(self.width):
            index |= cython.cast(u64, code[place]) << 8 * place
        if index >= self.values.count:
            raise ValueError(f"row {row} has the code {index}, but there are only {self.values.count} categories")
        return index

    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        code = self.code_at(row)
        return -1 if code < 0 else self.values.locate(code, text)

    def spread(self, numbers: Block, width: Size) -> Block:
        """Given a number of 1 or 8 bytes for each of the values, the same for each row."""
        spread = zeros(width * self.count)
        for row in range(self.count):
            code = self.code_at(row)
            if code < 0 or self.values.nulls.data[code]:
                self.mark_null(row)
            elif width == 1:
                spread.data[row] = numbers.data[code]
            else:
                memcpy(spread.data + 8 * row, numbers.data + 8 * code, 8)
        return spread


@cfunc
def is_null(item: object) -> cython.bint:
    if isinstance(item, (str, bytes)):
        return False
    return item is None or (isinstance(item, float) and item != item) or type(item).__name__ == "NAType"


def text_object(text: Bytes, size: Size, unicode: cython.bint) -> Any:
    start = cython.cast(cython.p_char, text)
    return PyUnicode_DecodeUTF8(start, size, b"surrogatepass") if unicode else start[:size]
