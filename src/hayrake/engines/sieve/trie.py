# build: per instruction set
"""The sieve's body: a trie that takes up to eight bytes a step and finds each child by hashing.

All the starts of a batch advance one step per round, and the dead drop out without a branch. So nothing is
mispredicted, and the cache misses of different starts overlap. `trie_builder` says how the nodes are laid out.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i32, load64, prefetch, store64, u16, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.engines.sieve.layout import BATCH, HINTS, ROOT, UNCHECKED, Node, Scratch
from cython.cimports.hayrake.simd.text import common_length, keep_chosen, list_set_bits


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
def mark_nonzero(values: pointer[u32], count: Size, masks: pointer[u64]) -> Size:
    """Set a bit for each value that is not zero, and return the number of masks."""
    if count <= 4:
        masks[0] = 0
        for index in range(count):
            masks[0] |= (values[index] != 0) << index
        return 1
    for first in range(0, count, 64):
        zero: u64 = 0
        for part in range(64 // v.WORDS):
            zero |= (
                cython.cast(u64, v.w_equal(v.w_load(values + first + part * v.WORDS), v.w_splat(0))) << part * v.WORDS
            )
        masks[first >> 6] = ~zero & ~cython.cast(u64, 0) >> max(first + 64 - count, 0)
    return (count + 63) >> 6


@cfunc
@inline
@nogil
@exceptval(check=False)
def step(
    nodes: pointer[cython.const[Node]],
    constants: pointer[cython.const[u64]],
    text: Bytes,
    scratch: pointer[Scratch],
    walker: Size,
    cursor: Size,
    deepest: u32,
) -> u32:
    """Try to enter the walker's node, and pick its next one. The result is zero if the walk has ended."""
    slot: u32 = scratch.slots[walker]
    node: Node = nodes[slot]
    compared: u64 = constants[256 + node.width]
    entered: u32 = (load64(text + cursor) ^ node.bytes) & compared == 0
    cursor += node.advance
    ahead: u64 = load64(text + cursor)
    child: u32 = node.children + (ahead * constants[node.multiplier] >> (node.shift & 63))
    prefetch(nodes + child)
    # A child's slot is always above its parent's.
    scratch.deepest[walker] = max(deepest, slot * (entered & node.shift >> 7))
    scratch.slots[walker], scratch.cursors[walker] = child, cursor
    hinted: u32 = (node.bytes | compared) >> (ahead & 63 | HINTS)
    return node.children * (entered & hinted)


@cfunc
@inline
@nogil
@exceptval(check=False)
def step_on(
    nodes: pointer[cython.const[Node]],
    constants: pointer[cython.const[u64]],
    text: Bytes,
    scratch: pointer[Scratch],
    walker: Size,
) -> u32:
    return step(nodes, constants, text, scratch, walker, scratch.cursors[walker], scratch.deepest[walker])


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
    ) -> cython.void:
        """Note in `scratch.deepest` the last node with a key that each start reaches. Each step costs budget."""
        nodes, constants = self.nodes, multipliers()
        live: pointer[u16] = scratch.live
        spare: pointer[u16] = scratch.spare
        root: Node = nodes[ROOT]
        multiplier: u64 = constants[root.multiplier]
        for index in range(count):
            slot: u32 = root.children + (load64(text + starts[index]) * multiplier >> (root.shift & 63))
            prefetch(nodes + slot)
            scratch.slots[index] = slot
        for index in range(count):
            scratch.cells[index] = step(nodes, constants, text, scratch, index, starts[index], 0)
        budget[0] -= count
        if count <= 4:
            for index in range(count):
                while scratch.cells[index]:
                    scratch.cells[index] = step_on(nodes, constants, text, scratch, index)
                    budget[0] -= 1
            return
        count = list_set_bits(scratch.masks, mark_nonzero(scratch.cells, count, scratch.masks), live)
        scratch.slots[BATCH] = scratch.cursors[BATCH] = 0  # an idle walker, to make up a four
        while count and budget[0] >= 0:
            budget[0] -= count
            # Reading four walkers in one load lets their steps overlap.
            store64(live + count, BATCH * cython.cast(u64, 0x0001000100010001))
            for first in range(0, count, 4):
                four: u64 = load64(live + first)
                for lane in range(4):
                    scratch.cells[first + lane] = step_on(nodes, constants, text, scratch, four >> 16 * lane & 0xFFFF)
            count = keep_chosen(live, scratch.masks, mark_nonzero(scratch.cells, count, scratch.masks), spare)
            live, spare = spare, live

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
        """Turn what `walk` noted into hits, and return how many."""
        found = list_set_bits(scratch.masks, mark_nonzero(scratch.deepest, count, scratch.masks), scratch.live)
        keys = self.keys
        flags: u32 = 0
        for index in range(found):
            walker: Size = scratch.live[index]
            flagged: u32 = keys[scratch.deepest[walker]]
            hits[index].start, hits[index].key = origin + starts[walker], flagged
            flags |= flagged
        return self.confirm(text - origin, hits, found, budget) if flags & UNCHECKED else found

    def confirm(self, text: Bytes, hits: pointer[Hit], count: Size, budget: pointer[Size]) -> Size:
        """Compare the keys of which the walk skipped some bytes. One that differs gives way to a prefix, or goes."""
        bounds, patterns = self.dictionary.bounds, self.dictionary.text
        for index in range(count):
            prefetch(patterns + bounds[(hits[index].key ^ UNCHECKED) * (hits[index].key >= UNCHECKED)])
        kept: Size = 0
        for index in range(count):
            key: i32 = hits[index].key & ~UNCHECKED
            if hits[index].key & UNCHECKED:
                length: Size = bounds[key + 1] - bounds[key]
                agreed: Size = common_length(text + hits[index].start, patterns + bounds[key], length)
                budget[0] -= 2 + agreed // 32
                if budget[0] < 0:
                    break
                if agreed < length:
                    key = self.dictionary.prefix_within(key, agreed)
            hits[kept].start, hits[kept].key = hits[index].start, key
            kept += key != NO_KEY
        return kept
