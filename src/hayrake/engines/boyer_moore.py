"""Boyer-Moore: compare from the key's end, and after a mismatch take the longer of two safe slides.

The *bad character* rule slides until the byte that failed meets its like in the key. The *good suffix* rule slides
until the part that matched meets another copy of itself. After a match, Galil's rule does not compare again what is
known to match, which keeps the time linear when matches overlap.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, u8, u32
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.horspool import find_distances, show_distances
from cython.cimports.hayrake.engines.passes import Passes, post
from cython.cimports.hayrake.engines.records import Board, Key


@cfunc
def find_good_slides(key: Key, slides: pointer[u32], borders: pointer[u32]) -> cython.void:
    """`slides[i]`, zero so far, becomes the slide for when the key matched from `i` on and failed just before.

    `borders[i]` becomes the start of the longest border (both a prefix and a suffix) of the key from `i` on.
    """
    border: Size = key.length + 1
    borders[key.length] = border
    for at in range(key.length, 0, -1):
        # A border that cannot grow to the left is a copy of a suffix with a different byte before it.
        while border <= key.length and key.text[at - 1] != key.text[border - 1]:
            slides[border] = slides[border] or border - at
            border = borders[border]
        border -= 1
        borders[at - 1] = border
    # A suffix with no such copy may still end in a prefix of the key.
    for at in range(key.length + 1):
        slides[at] = slides[at] or border
        if at == border:
            border = borders[border]


@cython.final
@cython.cclass
class BoyerMoore(Passes):
    distances: pointer[u8]
    good_slides: pointer[u32]

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__(dictionary, dictionary.count, len(dictionary.patterns.text), linear=True)
        entries: Size = len(dictionary.patterns.text) + len(dictionary.patterns)
        self.distances = cython.cast(pointer[u8], self.allocate(256 * dictionary.count))
        self.good_slides = cython.cast(pointer[u32], self.allocate(4 * entries))
        borders = zeros(4 * (dictionary.longest + 1))
        for rank in range(dictionary.count):
            key = self.key_at(rank)
            find_distances(key, key.length, self.distances + 256 * rank)
            find_good_slides(key, self.good_slides + key.offset + key.id, cython.cast(pointer[u32], borders.data))

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        key = self.key_at(number)
        distances, good_slides = self.distances + 256 * number, self.good_slides + key.offset + key.id
        last: Size = key.length - 1
        known: Size = 0
        start: Size = 0
        while start < starts:
            # Most tries fail at once, and then the good suffix rule has nothing to add.
            if text[start + last] != key.text[last]:
                start, known = start + distances[text[start + last]], 0
                continue
            at: Size = last - 1
            while at >= known and text[start + at] == key.text[at]:
                at -= 1
            if at < known:
                post(board, start, key.id)
                period: Size = good_slides[0]
                start, known = start + period, key.length - period
            else:
                good: Size = good_slides[at + 1]
                start, known = start + max(good, distances[text[start + at]] - (last - at)), 0

    def describe(self) -> str:
        return self.describe_with_tables("boyer-moore")

    def table_lines(self) -> list[str]:
        key = self.key_at(0)
        good = [self.good_slides[at + 1] for at in range(key.length)]
        return [f"bad character: {show_distances(key, self.distances)}", f"good suffix: {good}"]
