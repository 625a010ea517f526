"""`Templates`: the patterns as inexact search sees them, one row for each character.

The text is one byte, a *symbol*, for each character, and a symbol fits a row if `symbol & mask == value`. That one
test serves literals, wildcards (no bits in the mask) and IUPAC codes (a bit for each base, with the bases that the
code does not allow in the mask). Characters beyond ASCII share 128 symbols, so the last word on them is `characters`.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i64, u8, u32
from cython.cimports.hayrake.base.unicode import decode
from cython.cimports.hayrake.inexact.layout import MOST_SKETCHED_EDITS, SKETCH_BASES
from cython.cimports.libc.string import memcpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.options import Options


def symbol_of(character: u32) -> u8:
    return character if character < 128 else 128 | character & 127


@cython.final
@cython.cclass
class Templates:
    """Template `t` has the rows from `bounds[t]` to `bounds[t + 1]`. With both strands, a pattern has two templates.

    For edits, `values` and `masks` go on past their `total` rows with the same rows in reverse order.
    `characters` is NULL if the symbols say it all.
    """

    def __init__(self, spelled: Strings, wildcards: Block, base_symbols: bytes | None, options: Options) -> None:
        self.count, self.unicode, self.total = spelled.count, spelled.unicode, wildcards.size
        self.distance, self.edits = options.max_edits or options.max_mismatches, options.max_edits > 0
        self.dna, self.both_strands = options.dna, options.both_strands
        # With many diagonals or few letters, nearly every row fits on some diagonal.
        self.prechecks = self.distance <= (1 if self.dna else 3)
        # With more errors than these, nearly any text would pass for a sketch.
        sketches: cython.bint = self.distance <= (MOST_SKETCHED_EDITS if self.edits else SKETCH_BASES // 2)
        self.sketch_rows = SKETCH_BASES - 2 * self.distance * self.edits if sketches else 0
        self.blocks = []
        if base_symbols is not None:
            self.base_symbols = cython.cast(Bytes, memcpy(self.allocate(256), cython.cast(Bytes, base_symbols), 256))
        values, masks = self.allocate(self.total << self.edits), self.allocate(self.total << self.edits)
        bounds = cython.cast(pointer[i64], self.allocate(8 * self.count + 8))
        wide: cython.bint = self.total < spelled.text.size
        characters = cython.cast(pointer[u32], self.allocate(4 * self.total) if wide else cython.NULL)
        character = cython.declare(u32)
        row: Size = 0
        at: Size = 0
        for template in range(self.count):
            while at < spelled.bounds[template + 1]:
                if wide:
                    at += decode(spelled.data + at, 4, cython.address(character))
                    characters[row], character = character, symbol_of(character)
                else:
                    character, at = spelled.data[at], at + 1
                masks[row] = wildcards.data[row] & (~self.base_symbols[character] if self.dna else 255)
                values[row] = 0 if self.dna else character & masks[row]
                row += 1
            bounds[template + 1] = row
            self.longest: Size = max(self.longest, row - bounds[template])
        for row in range(self.total if self.edits else 0):
            values[2 * self.total - 1 - row], masks[2 * self.total - 1 - row] = values[row], masks[row]
        self.values, self.masks, self.bounds, self.characters = values, masks, bounds, characters

    def allocate(self, size: Size) -> pointer[u8]:
        block = zeros(size)
        self.blocks.append(block)
        return block.data

    def memory(self) -> int:
        return sum(map(len, self.blocks))
