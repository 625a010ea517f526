"""Horspool: Boyer-Moore with one table.

Whether or not the key matched, look at the byte of text under its last place, and slide the key on until that byte
meets its like. Most slides are the key's whole length, so most of the text is never looked at. The worst case is as bad
as the naive search's.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size, u8
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.passes import Passes, post
from cython.cimports.hayrake.engines.records import Board, Key
from cython.cimports.libc.string import memset


def find_distances(key: Key, considered: Size, distances: pointer[u8]) -> cython.void:
    """How far from the key's last place each byte last occurs among the first `considered`, or else the key's length.

    A shorter slide is always safe, so distances stop at 255 and take one byte each.
    """
    memset(distances, min(key.length, 255), 256)
    for at in range(considered):
        distances[key.text[at]] = min(key.length - 1 - at, 255)


def show_distances(key: Key, distances: pointer[u8]) -> str:
    present = {key.text[at]: distances[key.text[at]] for at in range(key.length)}
    return ", ".join([*[f"{repr(bytes([byte]))[1:]} {far}" for byte, far in present.items()], f"others {key.length}"])


@cython.final
@cython.cclass
class Horspool(Passes):
    slides: pointer[u8]

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__(dictionary, dictionary.count, len(dictionary.patterns.text), linear=False)
        self.slides = cython.cast(pointer[u8], self.allocate(256 * dictionary.count))
        for rank in range(dictionary.count):
            key = self.key_at(rank)
            find_distances(key, key.length - 1, self.slides + 256 * rank)

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        key = self.key_at(number)
        slides = self.slides + 256 * number
        last: Size = key.length - 1
        start: Size = 0
        while start < starts:
            at: Size = last
            while at >= 0 and text[start + at] == key.text[at]:
                at -= 1
            if at < 0:
                post(board, start, key.id)
            start += slides[text[start + last]]

    def describe(self) -> str:
        return self.describe_with_tables("horspool")

    def table_lines(self) -> list[str]:
        return [f"slides: {show_distances(self.key_at(0), self.slides)}"]
