"""`WordTest`: whether an edge of a match is the edge of a word, by each of the rules."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, store32, u32
from cython.cimports.hayrake.base.unicode import decode, decode_before, fold, is_unspaced, is_word

ASCII_WORD_BYTES = b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


@cython.final
@cython.cclass
class WordTest:
    """`joins[b]` says that byte `b` is a word character by itself. A test looks at most `reach` bytes past an edge."""

    def __init__(self, rule: str, extra: str | bytes, unicode: cython.bint, ignore_case: cython.bint) -> None:
        self.unicode, self.unspaced_passes, self.dot_joins = unicode, unicode and rule == "text", rule == "indicator"
        self.reach: Size = 5
        self.extras = zeros(0)
        if isinstance(extra, str) != unicode and not extra.isascii():
            raise TypeError(f"extra_word_chars must be ASCII, or {'str' if unicode else 'bytes'} as the patterns are")
        characters = list(map(ord, extra)) if isinstance(extra, str) else list(extra)
        if ignore_case and unicode:
            characters += [fold(character) for character in characters]
        for character in [*ASCII_WORD_BYTES, *(b"-" if self.dot_joins else b""), *characters]:
            if character < 128 or not unicode:
                self.joins[character] = True
            else:
                store32(self.extras.extend(4), character)

    def is_word(self, character: u32) -> cython.int:
        if character < 128:
            return self.joins[character]
        for index in range(self.extras.size // 4):
            if cython.cast(pointer[u32], self.extras.data)[index] == character:
                return True
        return is_word(character)

    def opens(self, edge: Bytes, before: Size, after: Size) -> cython.int:
        """Whether a match may start at `edge`, which has `before` and `after` bytes of text on its two sides."""
        return not before or self.parts(edge, before, after, True)

    def closes(self, edge: Bytes, before: Size, after: Size) -> cython.int:
        """Whether a match may end at `edge`."""
        if self.dot_joins and after > 1 and edge[0] == 46 and not self.joins[46]:  # "."
            edge, before, after = edge + 1, before + 1, after - 1
        return not after or self.parts(edge, before, after, False)

    def parts(self, edge: Bytes, before: Size, after: Size, at_start: cython.bint) -> cython.int:
        """Whether the character outside a match's edge leaves it a word of its own."""
        if not self.unicode or ((edge - 1)[0] | edge[0]) < 128:
            return not self.joins[(edge - 1)[0] if at_start else edge[0]]
        left: u32 = 0
        right: u32 = 0
        decode_before(edge, before, cython.address(left))
        decode(edge, after, cython.address(right))
        if not self.is_word(left if at_start else right):
            return True
        return self.unspaced_passes and (is_unspaced(left) or is_unspaced(right))
