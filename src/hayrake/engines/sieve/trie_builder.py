"""Builds the sieve's trie from the sorted keys, in time linear in their bytes.

A node's children are a hash table of slots, on as many of the next eight bytes as all of its keys have. Small tables
try multipliers until nothing collides. Elsewhere, a slot where branches collide becomes a node that consumes nothing
and hashes the same bytes again.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Size, highest_bit, i64, load64, prefetch, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.sieve.layout import HINTS, ROOT, UNCHECKED, Branch, Node, Subtree
from cython.cimports.hayrake.engines.sieve.trie import multipliers
from cython.cimports.libc.string import memset

# A key with more than this left after its last branch is compared in one go, which saves a node for each eight bytes.
LONGEST_SPELLED_TAIL = cython.declare(Size, 16)
SEEDS = cython.declare(cython.int, 31)


@cfunc
@inline
@nogil
@exceptval(check=False)
def table_bits(count: Size, width: Size, collided: cython.bint) -> cython.int:
    """Roomy tables save steps, and tight ones memory, which matters for the tiny ones (they are many) and the huge."""
    bits: cython.int = highest_bit(count - 1) + 1
    spare: cython.int = 0 if count <= 4 or bits > 18 else 1 if count <= 32 or bits > 14 or collided else 2
    return min(bits + spare, 8 * width)


@cython.final
@cython.cclass
class Builder:
    dictionary: Dictionary
    nodes: Block
    keys: Block  # for each slot, its key; until the slot is filled, the first branch that hashed to it, plus one
    used: Size  # slots
    pending: Block
    branch_memory: Block
    sorted_memory: Block
    branches: pointer[Branch]
    lengths: pointer[u32]  # in sorted order
    multipliers: pointer[cython.const[u64]]

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary, self.multipliers = dictionary, multipliers()
        self.nodes, self.keys, self.pending = zeros(0), zeros(0), zeros(0)
        self.nodes.reserve(2 * dictionary.count * cython.sizeof(Node))
        self.keys.reserve(2 * dictionary.count * 4)
        self.branch_memory = zeros(0)
        self.branch_memory.reserve(dictionary.count * cython.sizeof(Branch))  # most of which is never touched
        self.sorted_memory = zeros(4 * dictionary.count)
        self.branches = cython.cast(pointer[Branch], self.branch_memory.data)
        self.lengths = cython.cast(pointer[u32], self.sorted_memory.data)
        for index in range(dictionary.count):
            key: u32 = dictionary.order[index]
            self.lengths[index] = dictionary.bounds[key + 1] - dictionary.bounds[key]

    @cfunc
    @nogil
    @exceptval(-1)
    def build(self) -> cython.int:
        order, bounds = self.dictionary.order, self.dictionary.bounds
        self.new_slots(ROOT + 1)
        self.split(Subtree(ROOT, 0, self.dictionary.count, 0, False))
        while self.pending.size:
            self.pending.size -= cython.sizeof(Subtree)
            top = cython.cast(pointer[Subtree], self.pending.data + self.pending.size)
            if self.pending.size > 1000 * cython.sizeof(Subtree):
                # A subtree's first key is three cache misses away, so each gets a head start.
                far: Size = (top - 24).first
                prefetch(order + far)
                prefetch(self.lengths + far)
                prefetch(self.dictionary.shared + far)
                prefetch(bounds + order[(top - 16).first])
                prefetch(self.dictionary.text + bounds[order[(top - 8).first]] + (top - 8).depth)
            self.split(top[0])
        self.nodes.size, self.keys.size = self.used * cython.sizeof(Node), 4 * self.used
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def new_slots(self, count: Size) -> Size:
        self.used += count
        more: Size = self.used - self.keys.size // 4
        if more > 0:
            more += 1024  # most tables are tiny, so clear many at a time
            memset(self.nodes.extend(more * cython.sizeof(Node)), 0, more * cython.sizeof(Node))
            memset(self.keys.extend(4 * more), 0, 4 * more)
        return self.used - count

    @cfunc
    @nogil
    @exceptval(-1)
    def split(self, subtree: Subtree) -> cython.int:
        """Give a node its children. All of the subtree's keys go on past its depth."""
        index: Size
        width: Size = 8
        for index in range(subtree.first, subtree.stop):
            width = min(width, self.lengths[index] - subtree.depth)
        count: Size = 0
        for index in range(subtree.first, subtree.stop):
            if index == subtree.first or self.dictionary.shared[index] < subtree.depth + width:
                start: i64 = self.dictionary.bounds[self.dictionary.order[index]]
                self.branches[count].bytes = load64(self.dictionary.text + start + subtree.depth)
                self.branches[count].first, self.branches[count].next = index, count
                count += 1
            self.branches[count - 1].stop = index + 1
        return self.place(subtree, subtree.slot, count, count, width, 0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def slots_taken(self, link: u32, multiplier: cython.int, bits: cython.int, enough: Size) -> Size:
        """Count the slots (modulo 64) that some branches take, up to `enough`, or a collision if that is over 2."""
        taken: u64 = 0
        count: Size = 0
        while link and count < enough:
            slot: u64 = cython.cast(u64, 1) << (
                self.branches[link - 1].bytes * self.multipliers[multiplier] >> 64 - bits & 63
            )
            if taken & slot and enough > 2:
                break
            count += not taken & slot
            taken |= slot
            link = self.branches[link - 1].next
        return count

    @cfunc
    @nogil
    @exceptval(check=False)
    def perfect_multiplier(self, link: u32, count: Size, width: Size, bits: cython.int) -> cython.int:
        """One with which nothing collides, or 0 if none is quick to find."""
        if count <= 32 and bits <= 6:
            for seed in range(SEEDS + 1):
                multiplier: cython.int = 8 * seed + width - 1 if seed else bits
                if self.slots_taken(link, multiplier, bits, count) == count:
                    return multiplier
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def splitting_multiplier(self, link: u32, width: Size, bits: cython.int, level: cython.int) -> cython.int:
        """One with which not everything collides, or 0."""
        for attempt in range(SEEDS):
            multiplier: cython.int = 8 * (1 + (level + attempt) % SEEDS) + width - 1
            if self.slots_taken(link, multiplier, bits, 2) == 2:
                return multiplier
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def place(
        self, subtree: Subtree, parent: u32, link: u32, count: Size, width: Size, level: cython.int
    ) -> cython.int:
        """Hang a list of `count` branches below the node in slot `parent`."""
        bits: cython.int = 0
        multiplier: cython.int = 0
        if count > 1:
            bits = table_bits(count, width, level > 0)
            multiplier = self.perfect_multiplier(link, count, width, bits)
        perfect: cython.bint = count == 1 or multiplier != 0
        while not perfect and not multiplier:
            multiplier = self.splitting_multiplier(link, width, bits, level)
            bits += not multiplier
        size: Size = cython.cast(Size, 1) << bits
        first: Size = self.new_slots(size)
        node = cython.cast(pointer[Node], self.nodes.data) + parent
        node.children, node.multiplier = first, multiplier
        node.shift |= -bits & 63
        heads = cython.cast(pointer[u32], self.keys.data) + first
        hints: u64 = 0
        while link:
            branch = self.branches + link - 1
            hints |= cython.cast(u64, 1) << (branch.bytes & 63 | HINTS)
            slot: Size = branch.bytes * self.multipliers[multiplier] >> (-bits & 63)
            if perfect:
                link = branch.next
                self.fill(subtree, first + slot, branch[0])
            else:
                heads[slot], branch.next, link = link, heads[slot], branch.next
        compared: u64 = self.multipliers[256 + node.width]
        node.bytes = node.bytes & compared | hints & ~compared
        for slot in range(first, first if perfect else first + size):
            heads = cython.cast(pointer[u32], self.keys.data)
            link, heads[slot] = heads[slot], 0
            if link and slot + 16 < first + size and heads[slot + 16]:
                prefetch(self.branches + heads[slot + 16] - 1)
            count = self.list_length(link)
            if count == 1:
                self.fill(subtree, slot, self.branches[link - 1])
            elif count:
                self.place(subtree, slot, link, count, width, level + 1)
        return 0

    @cfunc
    @inline
    @nogil
    @exceptval(check=False)
    def list_length(self, link: u32) -> Size:
        count: Size = 0
        while link:
            link = self.branches[link - 1].next
            count += 1
        return count

    @cfunc
    @nogil
    @exceptval(-1)
    def fill(self, parent: Subtree, slot: u32, branch: Branch) -> cython.int:
        """Make the node for one branch, which takes in all the bytes that its keys share."""
        index: Size
        length: Size = self.lengths[branch.first] - parent.depth
        common: Size = length
        for index in range(branch.first + 1, branch.stop):
            common = min(common, self.dictionary.shared[index] - parent.depth)
        alone: cython.bint = branch.stop - branch.first == 1
        node = cython.cast(pointer[Node], self.nodes.data) + slot
        node.bytes, node.width = branch.bytes, min(common, 8)
        node.advance = node.width if alone or common <= LONGEST_SPELLED_TAIL else min(common, 255)
        skipped: cython.bint = parent.skipped or node.advance > 8 or (alone and length > LONGEST_SPELLED_TAIL)
        if length == node.advance or (alone and skipped):
            node.shift = 128
            cython.cast(pointer[u32], self.keys.data)[slot] = self.dictionary.order[branch.first] | UNCHECKED * skipped
            branch.first += 1
        if branch.first < branch.stop:
            child = cython.cast(pointer[Subtree], self.pending.extend(cython.sizeof(Subtree)))
            child.slot, child.first, child.stop = slot, branch.first, branch.stop
            child.depth, child.skipped = parent.depth + node.advance, skipped
        return 0


def build_trie(dictionary: Dictionary) -> dict[str, Block]:
    builder = Builder(dictionary)
    with cython.nogil:
        builder.build()
    return {"nodes": builder.nodes, "node keys": builder.keys}
