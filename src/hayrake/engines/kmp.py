"""Knuth-Morris-Pratt: never step back in the text.

A *border* of a string is a proper prefix that is also a suffix. After a mismatch, the longest border of the part that
matched is known to match already, so the comparison resumes just after it. Linear time on any input.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size, u32
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.passes import Passes, post
from cython.cimports.hayrake.engines.records import Board, Key


@cfunc
def find_borders(key: Key, borders: pointer[u32]) -> cython.void:
    """`borders[i]` is the length of the longest border of the first `i + 1` bytes: a search of the key for itself."""
    matched: Size = 0
    for at in range(1, key.length):
        while matched and key.text[at] != key.text[matched]:
            matched = borders[matched - 1]
        matched += key.text[at] == key.text[matched]
        borders[at] = matched


@cython.final
@cython.cclass
class KnuthMorrisPratt(Passes):
    borders: pointer[u32]

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__(dictionary, dictionary.count, len(dictionary.patterns.text), linear=True)
        self.borders = cython.cast(pointer[u32], self.allocate(4 * len(dictionary.patterns.text)))
        for rank in range(dictionary.count):
            key = self.key_at(rank)
            find_borders(key, self.borders + key.offset)

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        key = self.key_at(number)
        borders = self.borders + key.offset
        matched: Size = 0
        for at in range(starts + key.length - 1):
            while matched and text[at] != key.text[matched]:
                matched = borders[matched - 1]
            if text[at] == key.text[matched]:
                matched += 1
                if matched == key.length:
                    post(board, at + 1 - key.length, key.id)
                    matched = borders[matched - 1]

    def describe(self) -> str:
        return self.describe_with_tables("kmp")

    def table_lines(self) -> list[str]:
        return [f"borders: {[self.borders[at] for at in range(self.dictionary.longest)]}"]
