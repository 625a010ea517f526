"""`Strings`: many strings in one block of bytes, as patterns, labels and replacements are kept."""

from __future__ import annotations

import sys

import cython
from cython import pointer
from cython.cimports.cpython.unicode import PyUnicode_AsEncodedString, PyUnicode_DecodeUTF8
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.system import (
    PyUnicode_DATA,
    PyUnicode_GET_LENGTH,
    PyUnicode_IS_ASCII,
    PyUnicode_READY,
)
from cython.cimports.hayrake.base.types import Bytes, Size, i64, store64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


@cython.final
@cython.cclass
class Strings:
    """String `i` is `data[bounds[i] : bounds[i + 1]]`. With `unicode`, they are `str`, held as UTF-8."""

    def __init__(self, text: Block, offsets: Block, unicode: cython.bint) -> None:
        self.text, self.offsets, self.unicode = text, offsets, unicode
        self.count: Size = offsets.size // 8 - 1
        self.data: Bytes = text.data
        self.bounds = cython.cast(pointer[i64], offsets.data)
        shortest: Size = text.size
        longest: Size = 0
        for index in range(self.count):
            length: Size = self.bounds[index + 1] - self.bounds[index]
            shortest, longest = min(shortest, length), max(longest, length)
        self.shortest, self.longest = shortest, longest

    def __len__(self) -> Size:
        return self.count

    def __getitem__(self, index: Size) -> str | bytes:
        if not 0 <= index < self.count:
            raise IndexError(index)
        start = cython.cast(cython.p_const_char, self.data + self.bounds[index])
        length: Size = self.bounds[index + 1] - self.bounds[index]
        return (
            PyUnicode_DecodeUTF8(cython.cast(cython.p_char, start), length, b"surrogatepass")
            if self.unicode
            else start[:length]
        )

    def __iter__(self) -> Iterator[str | bytes]:
        return map(self.__getitem__, range(self.count))


def encoded(text: Any) -> bytes:
    """A str as UTF-8, lone surrogates included, or the contents of a buffer of single bytes."""
    if isinstance(text, str):
        return PyUnicode_AsEncodedString(text, b"utf-8", b"surrogatepass")
    if type(text) is bytes:
        return text
    view = memoryview(text)
    if view.itemsize != 1 or not view.ndim:
        raise TypeError(f"the items of a {type(text).__name__} of format {view.format!r} are not single bytes")
    return view.tobytes()


def pack(items: Any, role: str, most: Size = sys.maxsize, most_bytes: Size = sys.maxsize) -> Strings:
    """Copy all `str` or all bytes-like `items`. Errors call one of them a `role`.

    It stops as soon as it has more than `most` of them, or than `most_bytes`, since an iterable may have no end.
    """
    if isinstance(items, (str, bytes, bytearray, memoryview)):
        raise TypeError(f"{role}s must be an iterable of strings, not a bare {type(items).__name__}: put it in a list")
    try:
        iterator = iter(items)
    except TypeError:
        raise TypeError(f"{role}s must be an iterable of strings, not {type(items).__name__}") from None
    text, offsets = zeros(0), zeros(8)
    unicode: cython.bint = True
    index: Size
    for index, item in enumerate(iterator):
        is_str: cython.bint = isinstance(item, str)
        if is_str and PyUnicode_READY(item) == 0 and PyUnicode_IS_ASCII(item):
            text.append(PyUnicode_DATA(item), PyUnicode_GET_LENGTH(item))
        else:
            try:
                data = encoded(item)
            except TypeError:
                raise TypeError(f"{role} {index} must be str or bytes-like, not {type(item).__name__}") from None
            text.append(cython.cast(Bytes, data), len(data))
        if index and is_str != unicode:
            first = "str" if unicode else "bytes-like"
            raise TypeError(f"{role} {index} is {type(item).__name__}, but {role} 0 is {first}: use one or the other")
        unicode = is_str
        store64(offsets.extend(8), text.size)
        if index >= most or text.size > most_bytes:
            break
    return Strings(text, offsets, unicode)
