"""Case folding. Patterns are folded once and text a chunk at a time, so that engines only ever compare bytes."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i64, lowest_bit, store64, u8, u32, u64
from cython.cimports.hayrake.base.unicode import decode, encode, fold
from cython.cimports.hayrake.scan.layout import PairTable, Shrink
from cython.cimports.hayrake.simd.text import lower_ascii
from cython.cimports.libc.string import memcmp, memcpy, memmove

# First bytes of the UTF-8 characters that have case, and of the two that fold to ASCII: the long s and the Kelvin sign.
CASED_LEADS = bytes([*range(0xC2, 0xD7), 0xE1, 0xE2, 0xEA, 0xEF, 0xF0])
LEADS_THAT_FOLD_TO_ASCII = b"\xc5\xe2"

# Two-byte characters whose fold has two bytes as well, such as Greek and Cyrillic, remembered as they turn up.
folded_pairs = cython.declare(PairTable)


@cython.final
@cython.cclass
class Folder:
    """Folds ASCII, and those UTF-8 characters that begin with one of `leads`. The result is never longer."""

    def __init__(self, leads: bytes) -> None:
        tables = bytearray(32)
        for lead in leads:
            tables[lead & 15] |= 1 << (lead >> 4 & 7)
            tables[16 + (lead >> 4)] = 1 << (lead >> 4 & 7)
        self.stopper_tables = bytes(tables)
        self.stoppers = cython.cast(Bytes, self.stopper_tables) if leads else cython.NULL

    def fold(self, text: Bytes, size: Size, out: Block, shrinks: Block) -> Size:
        """Append `text` to `out`, folded, and each place where it got shorter to `shrinks`.

        The text may already stand at the end of `out`, if that has `size // 8 + 256` bytes to spare after it.
        """
        out.reserve(out.size + size + size // 8 + 256)
        marks = cython.cast(pointer[u64], out.data + (out.size + size + 128 & -8))
        if lower_ascii(text, size, out.data + out.size, self.stoppers, marks):
            size = self.fold_marked(size, out, marks, shrinks)
        out.size += size
        return size

    def fold_marked(self, size: Size, out: Block, marks: pointer[cython.const[u64]], shrinks: Block) -> Size:
        text: pointer[u8] = out.data + out.size
        character = cython.declare(u32)
        moved: Size = 0
        gap: Size = 0
        for word in range(size // 64 + 1):
            bits: u64 = marks[word]
            while bits:
                at: Size = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                pair: Size = (text[at] & 31) << 6 | text[at + 1] & 63
                is_pair: cython.bint = text[at] < 0xE0 and text[at + 1] & 0xC0 == 0x80 and at + 1 < size
                if is_pair and folded_pairs[pair]:
                    memcpy(text + at, folded_pairs + pair, 2)
                    continue
                length: Size = decode(text + at, size - at, cython.address(character))
                if length == 1:
                    continue
                folded: Size = encode(fold(character), text + at)
                if folded < length:
                    memmove(text + moved - gap, text + moved, at + folded - moved)
                    moved, gap = at + length, gap + length - folded
                    shrink = cython.cast(pointer[Shrink], shrinks.extend(cython.sizeof(Shrink)))
                    earlier: i64 = (shrink - 1).lost if shrinks.size > cython.sizeof(Shrink) else 0
                    shrink.position, shrink.lost = out.size + moved - gap, earlier + length - folded
                elif is_pair:
                    folded_pairs[pair] = text[at] | text[at + 1] << 8
        if gap:
            memmove(text + moved - gap, text + moved, size - moved)
        return size - gap


def fold_strings(strings: Strings) -> Strings:
    """Folded by Unicode's rules if they are str, and else by ASCII's. What stays the same is shared, not copied."""
    folder: Folder = Folder(CASED_LEADS if strings.unicode else b"")
    text, shrinks = zeros(0), zeros(0)
    folder.fold(strings.data, strings.text.size, text, shrinks)
    if not shrinks.size:
        unchanged: cython.bint = memcmp(text.data, strings.data, text.size) == 0
        return strings if unchanged else Strings(text, strings.offsets, strings.unicode)
    text, offsets = zeros(0), zeros(8)
    for index in range(strings.count):
        folder.fold(
            strings.data + strings.bounds[index], strings.bounds[index + 1] - strings.bounds[index], text, shrinks
        )
        store64(offsets.extend(8), text.size)
    return Strings(text, offsets, strings.unicode)


def folder_for(folded: Strings) -> Folder:
    """The least folding of a text that these folded patterns need."""
    if not folded.unicode:
        return Folder(b"")
    seen: u8 = 0
    for index in range(folded.text.size):
        seen |= folded.data[index]
    return Folder(CASED_LEADS if seen & 0x80 else LEADS_THAT_FOLD_TO_ASCII)
