"""`Source`: a stretch of haystack, as the scan reads it without the GIL."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.cpython.buffer import PyBUF_RECORDS_RO, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.hayrake.base.memory import Block, borrow
from cython.cimports.hayrake.base.system import (
    PyUnicode_DATA,
    PyUnicode_GET_LENGTH,
    PyUnicode_IS_ASCII,
    PyUnicode_KIND,
    PyUnicode_READY,
)
from cython.cimports.hayrake.base.types import Bytes, Size, i64


@cython.final
@cython.freelist(8)
@cython.no_gc
@cython.cclass
class Source:
    """`length` units of text, of which those from `start` to `stop` are yet to be searched. The rest is context.

    width   0 if a unit is a byte, as in a buffer or an ASCII str; else the size of the str's code points
    file    a descriptor to read the text from, or -1 if it is at `data`
    bounds  where each of `rows` rows begins, and the last one ends; NULL if the text is all one
    origin  the offset of the first unit in the whole haystack
    """

    def __cinit__(self) -> None:
        self.file = -1

    def owned(self) -> bytes:
        """The bytes from `start` to `stop`, of a source of bytes in memory."""
        return cython.cast(cython.p_const_char, self.data)[self.start : self.stop]

    def __dealloc__(self) -> None:
        if self.view.itemsize:
            PyBuffer_Release(cython.address(self.view))


def in_memory(haystack: object) -> Source:
    """All of a str or a buffer, in place. The buffer cannot be resized while the Source lives."""
    source: Source = Source.__new__(Source)
    source.owner = haystack
    if type(haystack) is bytes:
        source.data, source.length = cython.cast(Bytes, cython.cast(cython.p_const_char, haystack)), len(haystack)
    elif isinstance(haystack, str):
        PyUnicode_READY(haystack)
        source.data, source.length = cython.cast(Bytes, PyUnicode_DATA(haystack)), PyUnicode_GET_LENGTH(haystack)
        source.width = 0 if PyUnicode_IS_ASCII(haystack) else PyUnicode_KIND(haystack)
    else:
        view = cython.address(source.view)
        PyObject_GetBuffer(haystack, view, PyBUF_RECORDS_RO)
        if view.itemsize != 1:
            raise TypeError(f"a buffer to search must have one-byte items, not items of {view.itemsize} bytes")
        if not PyBuffer_IsContiguous(view, b"C"):
            raise TypeError(f"a buffer to search must be contiguous, and this {type(haystack).__name__} is not")
        source.data, source.length = cython.cast(Bytes, view.buf), view.len
    source.stop = source.length
    return source


def in_file(descriptor: cython.int, size: Size) -> Source:
    """The first `size` bytes of an open file. Threads read their own parts, and a file that shrinks just ends early."""
    source: Source = Source.__new__(Source)
    source.file, source.length, source.stop = descriptor, size, size
    return source


def in_rows(data: object, offsets: object) -> Source:
    """Rows that lie end to end in a buffer. `offsets` is a buffer of rising int64, one more than there are rows."""
    source = in_memory(data)
    block: Block = borrow(offsets)
    source.row_owner, source.bounds, source.rows = block, cython.cast(pointer[i64], block.data), block.size // 8 - 1
    source.start, source.stop = source.bounds[0], source.bounds[source.rows]
    return source


def row_at(bounds: pointer[cython.const[i64]], rows: Size, row: Size, unit: Size) -> Size:
    """The last row from `row` on that begins at or before `unit`, by doubling steps and then halving them.

    The first step is long enough that, where matches are dense, no branch is in doubt.
    """
    step: Size = 8
    while row + step < rows and bounds[row + step] <= unit:
        row, step = row + step, 2 * step
    while step > 1:
        step >>= 1
        probe: Size = min(row + step, rows - 1)
        row += probe - row & -cython.cast(Size, bounds[probe] <= unit)
    return row
