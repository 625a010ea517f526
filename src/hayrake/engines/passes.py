"""`Passes`: what the algorithms share that go through the text several times, once for each key or for each length."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, lowest_bit, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.engine import Engine, Workspace
from cython.cimports.hayrake.engines.layout import Hit
from cython.cimports.hayrake.engines.records import Board, Key
from cython.cimports.libc.string import memset

# Ctrl-C waits for a round of chunks to end, so a chunk may take only so many steps, and so many comparisons at worst.
MOST_STEPS = 1 << 20
MOST_COMPARISONS = 1 << 24
LONGEST_SHOWN = 40


def post(board: pointer[Board], start: Size, key: u32) -> cython.void:
    """Note a match. It replaces any that an earlier pass found at this start."""
    board.bits[start >> 6] |= cython.cast(u64, 1) << (start & 63)
    board.keys[start] = key


@cython.cclass
class Passes(Engine):
    """A subclass writes `search`. Of two keys that can match at one start, the longer must have the later pass.

    Sorted order sees to that. `pattern_bytes` is the sum of the lengths that the passes look for, and an algorithm is
    `linear` if a pass compares each byte of text only a few times.
    """

    def __init__(self, dictionary: Dictionary, passes: Size, pattern_bytes: Size, linear: cython.bint) -> None:
        super().__init__(dictionary)
        self.passes, self.blocks = passes, []
        size: Size = min(self.chunk_size, MOST_STEPS // passes)
        if linear:  # each pass reads a key's length past the chunk, which must not be most of its work
            self.chunk_size = max(size, pattern_bytes // passes, 16)
        else:
            self.chunk_size = max(min(size, MOST_COMPARISONS // pattern_bytes), 16)

    def allocate(self, size: Size) -> cython.p_void:
        """Zeroed memory that lasts as long as the engine."""
        block = zeros(size)
        self.blocks.append(block)
        return block.data

    def key_at(self, rank: Size) -> Key:
        key: u32 = self.dictionary.order[rank]
        offset: Size = self.dictionary.bounds[key]
        return Key(self.dictionary.text + offset, self.dictionary.bounds[key + 1] - offset, offset, key)

    def length_sought(self, number: Size) -> Size:
        return self.key_at(number).length

    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        """Make pass `number`, and `post` each match that starts below `starts`."""

    @cfunc
    @nogil
    @exceptval(-1)
    def scan(self, text: Bytes, starts: Size, length: Size, hits: pointer[Hit], workspace: Workspace) -> Size:
        words: Size = (starts + 63) // 64
        workspace.scratch.reserve(8 * words + 4 * starts)
        bits = cython.cast(pointer[u64], workspace.scratch.data)
        memset(bits, 0, 8 * words)
        board = Board(bits, cython.cast(pointer[u32], bits + words))
        for number in range(self.passes):
            fitting: Size = min(starts, length - self.length_sought(number) + 1)
            if fitting > 0:
                self.search(number, text, fitting, cython.address(board))
        count: Size = 0
        for word in range(words):
            left: u64 = bits[word]
            while left:
                start: Size = 64 * word + lowest_bit(left)
                hits[count] = Hit(start, board.keys[start])
                count += 1
                left &= left - 1
        return count

    def describe_with_tables(self, name: str) -> str:
        """One short key's tables are worth reading, for whoever is learning the algorithm."""
        if self.dictionary.count > 1 or self.dictionary.longest > LONGEST_SHOWN:
            return f"{name}, with a pass for each pattern"
        return "\n  ".join([name, *self.table_lines()])

    def table_lines(self) -> list[str]:
        return []

    def memory(self) -> int:
        return sum(map(len, self.blocks))
