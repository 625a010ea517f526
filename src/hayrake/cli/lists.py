"""Splits a list of patterns without making an object of each."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i64, store64
from cython.cimports.hayrake.jobs.layout import NEWLINE, RETURN
from cython.cimports.hayrake.jobs.searcher import is_byte_order_mark, next_byte


@cython.final
@cython.cclass
class StringsBuilder:
    text: Block
    offsets: Block

    def __init__(self) -> None:
        self.text, self.offsets = zeros(0), zeros(8)

    def add(self, string: bytes) -> None:
        self.text.append(cython.cast(Bytes, string), len(string))
        store64(self.offsets.extend(8), self.text.size)

    def add_all(self, strings: list[str]) -> None:
        for string in strings:
            self.add(string.encode())

    def get(self, index: Size) -> bytes:
        bounds = cython.cast(pointer[i64], self.offsets.data) + index
        return cython.cast(cython.p_const_char, self.text.data)[bounds[0] : bounds[1]]

    def add_lines(self, lines: bytes, strip: cython.bint) -> Size:
        """Add each line that is not blank. Any line may end in CR, and begin with a BOM, as in joined lists.

        Return the offset of the first that keeps a space at either end, or -1.
        """
        spaced: Size = -1
        data: Bytes = cython.cast(Bytes, lines)
        size: Size = len(lines)
        self.text.reserve(self.text.size + size)
        next_newline: Size = -1
        next_return: Size = -1
        start: Size = 0
        while start < size:
            next_newline = next_newline if next_newline >= start else next_byte(data, start, size, NEWLINE)
            next_return = next_return if next_return >= start else next_byte(data, start, size, RETURN)
            end: Size = min(next_newline, next_return)
            if end - start >= 3 and is_byte_order_mark(data + start):
                start += 3
            first, past = start, end
            while first < past and data[first] in (ord(" "), ord("\t")):
                first += 1
            while first < past and data[past - 1] in (ord(" "), ord("\t")):
                past -= 1
            if first < past:
                if not strip and past - first < end - start:
                    first, past, spaced = start, end, start if spaced < 0 else spaced
                self.text.append(data + first, past - first)
                store64(self.offsets.extend(8), self.text.size)
            start = end + 1
        return spaced

    def __len__(self) -> Size:
        return self.offsets.size // 8 - 1

    def finish(self, unicode: cython.bint) -> Strings:
        return Strings(self.text, self.offsets, unicode)
