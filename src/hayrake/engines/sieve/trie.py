# build: per instruction set
"""The sieve's body: a trie that takes up to eight bytes a step and finds each child by hashing.

All the starts of a batch advance one step per round, and the dead drop out without a branch. So nothing is
mispredicted, and the cache misses of different starts overlap. `trie_builder` says how the nodes are laid out.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i32, load64, lowest_bit, prefetch, u16, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.engines.sieve.layout import ROOT, UNCHECKED, Node, Scratch, Walker
from cython.cimports.libc.string import memset


@cfunc
def tabulate_constants() -> Block:
    """256 multipliers, and then the masks of the low 0 to 8 bytes.

    Multiplier 0 sends everything to one slot, and `b` below 8 takes the low `b` bits. The rest are random, and number
    `8 * seed + width - 1` is shifted so that it ignores all but `width` bytes.
    """
    block = zeros(8 * (256 + 9))
    constants = cython.cast(pointer[u64], block.data)
    state: u64 = 1
    for index in range(1, 256):
        state = state * cython.cast(u64, 0x5851F42D4C957F2D) + 1
        constants[index] = (
            cython.cast(u64, 1) << 64 - index if index < 8 else (state ^ state >> 32 | 1) << 56 - 8 * (index % 8)
        )
    for width in range(1, 9):
        constants[256 + width] = ~cython.cast(u64, 0) >> 64 - 8 * width
    return block


constant_table = cython.declare(Block, tabulate_constants())


def multipliers() -> pointer[cython.const[u64]]:
    return cython.cast(pointer[u64], constant_table.data)


@cfunc
@inline
@nogil
@exceptval(check=False)
def common_length(text: Bytes, key: Bytes, length: Size) -> Size:
    for at in range(0, length, 8):
        difference: u64 = load64(text + at) ^ load64(key + at)
        if difference:
            return min(at + lowest_bit(difference) // 8, length)
    return length


@cython.final
@cython.cclass
class Trie:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.nodes = cython.cast(pointer[Node], table(dictionary.tables, "nodes"))
        self.keys = cython.cast(pointer[u32], table(dictionary.tables, "node keys"))

    def walk(
        self,
        text: Bytes,
        starts: pointer[cython.const[u16]],
        count: Size,
        scratch: pointer[Scratch],
        budget: pointer[Size],
    ) -> Size:
        """Note in `scratch.deepest[i + 1]` the last node with a key that start `i` reaches. Each step costs budget."""
        nodes, constants = self.nodes, multipliers()
        walkers: pointer[Walker] = scratch.walkers
        deepest: pointer[u32] = scratch.deepest
        memset(deepest, 0, 4 * (count + 1))
        root: Node = nodes[ROOT]
        multiplier: u64 = constants[root.multiplier]
        for index in range(count):
            cursor: u32 = starts[index]
            slot: u32 = root.children + (load64(text + cursor) * multiplier >> (root.shift & 63))
            prefetch(nodes + slot)
            walkers[index].slot, walkers[index].cursor, walkers[index].ordinal = slot, cursor, index + 1
        while count and budget[0] >= 0:
            budget[0] -= count
            walker: pointer[Walker] = walkers
            survivor: pointer[Walker] = walkers
            end: pointer[Walker] = walkers + count
            while walker != end:
                slot, cursor = walker.slot, walker.cursor
                ordinal: u32 = walker.ordinal
                node = nodes + slot
                children: u32 = node.children
                shift: u32 = node.shift
                entered: u32 = (load64(text + cursor) ^ node.bytes) & constants[256 + node.width] == 0
                cursor += node.advance
                child: u32 = children + (load64(text + cursor) * constants[node.multiplier] >> (shift & 63))
                prefetch(nodes + child)
                deepest[ordinal & -(entered & shift >> 7)] = slot
                survivor.slot, survivor.cursor, survivor.ordinal = child, cursor, ordinal
                survivor += entered & (children != 0)
                walker += 1
            count = survivor - walkers
        return count

    def report(
        self,
        text: Bytes,
        starts: pointer[cython.const[u16]],
        count: Size,
        scratch: pointer[Scratch],
        budget: pointer[Size],
        hits: pointer[Hit],
        origin: u32,
    ) -> Size:
        """Turn what `walk` noted into hits, comparing the keys of which it skipped some bytes. Return how many."""
        keys, bounds, patterns = self.keys, self.dictionary.bounds, self.dictionary.text
        found: Size = 0
        flags: u32 = 0
        for index in range(count):
            slot: u32 = scratch.deepest[index + 1]
            flagged: u32 = keys[slot]
            hits[found].start, hits[found].key = origin + starts[index], flagged
            found += slot != 0
            flags |= flagged
        if not flags & UNCHECKED:
            return found
        kept: Size = 0
        for index in range(found):
            key: i32 = hits[index].key & ~UNCHECKED
            if hits[index].key & UNCHECKED:
                length: Size = bounds[key + 1] - bounds[key]
                agreed: Size = common_length(text + hits[index].start - origin, patterns + bounds[key], length)
                budget[0] -= 2 + agreed // 32
                if budget[0] < 0:
                    break
                if agreed < length:
                    key = self.dictionary.prefix_within(key, agreed)
            hits[kept].start, hits[kept].key = hits[index].start, key
            kept += key != NO_KEY
        return kept
