# build: per instruction set
"""Head-Body's body: a trie of *branches*, each of which compares the text with all of its labels in one vector.

A label has four, two or one bytes: the longest stride at which the branch's labels fit in a vector. Where even single
bytes do not, a *wide* branch has no labels, but a target for every byte. Away from the roots, bytes on which all keys
agree get no branch at all, so a walk ends with a key that *may* be there, and compares it whole.

A *target* is where a walk goes next: 0 for nowhere, `2 * key + 1`, or a branch's even offset in `words`.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i32, load32, lowest_bit, prefetch, u8, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.engines.records import Branch, Subtree, Trace
from cython.cimports.hayrake.engines.streams import mark_flags
from cython.cimports.hayrake.simd.text import common_length
from cython.cimports.libc.string import memcpy

# No byte this close to a root is skipped: most walks fail here, and a branch is cheaper than a key's text.
CHECKED_BYTES = cython.declare(Size, 4)


@cython.final
@cython.cclass
class Body:
    """`roots` has a target (u32) for each of the keys' different prefixes of up to `root_depth` bytes, in order."""

    def __init__(self, dictionary: Dictionary, root_depth: Size) -> None:
        self.dictionary, self.root_depth = dictionary, root_depth
        self.words, self.pending, self.roots = zeros(8), zeros(0), zeros(0)
        first: Size = 0
        for stop in range(1, dictionary.count + 1):
            if stop == dictionary.count or dictionary.shared[stop] < root_depth:
                self.plant(first, stop)
                first = stop

    def walk(self, text: Bytes, walks: pointer[Hit], count: Size, trace: pointer[Trace]) -> Size:
        """Each walk has a start and, as its key, a root. Leave the real hits at the end of `walks`, and count them.

        All walks take one step before any takes the next, so that their cache misses overlap. `trace` is scratch.
        """
        words = cython.cast(pointer[u32], self.words.data)
        live, flags, marked = trace.states, trace.flags, trace.marked
        for index in range(count):
            live[index], flags[index] = index, ~walks[index].key & 1
        moving: Size = mark_flags(trace, count)
        while moving:
            for index in range(moving):
                live[index] = live[marked[index]]
            # Two short loops overlap more of their turns than one long one would.
            for index in range(moving):
                walk = walks + live[index]
                walk.key += choose_target(cython.cast(pointer[Branch], words + walk.key), text + walk.start)
            for index in range(moving):
                walk = walks + live[index]
                target: u32 = words[walk.key]
                walk.key, flags[index] = target, (target != 0) & ~target
            moving = mark_flags(trace, moving)
        for index in range(count):
            flags[index] = walks[index].key & 1
        ended: Size = mark_flags(trace, count)
        for index in range(ended):
            prefetch(self.dictionary.text + self.dictionary.bounds[walks[marked[index]].key // 2])
        first: Size = count
        for index in range(ended - 1, -1, -1):
            hit = walks[marked[index]]
            key: i32 = confirm(self.dictionary, hit.key // 2, text + hit.start)
            if key != NO_KEY:
                first -= 1
                walks[first] = Hit(hit.start, key)
        return count - first

    def plant(self, first: Size, stop: Size) -> cython.int:
        """Add the sorted keys from `first` to `stop`, which have one prefix in the head. Their root lands in slot 0."""
        subtree = Subtree(first, stop, self.root_depth, 0)
        self.pending.append(cython.address(subtree), cython.sizeof(Subtree))
        while self.pending.size:
            self.pending.size -= cython.sizeof(Subtree)
            subtree = cython.cast(pointer[Subtree], self.pending.data + self.pending.size)[0]
            target: u32 = add_subtree(self, subtree)
            cython.cast(pointer[u32], self.words.data)[subtree.slot] = target
        return self.roots.append(self.words.data, 4)


@cfunc
@inline
@nogil
@exceptval(check=False)
def choose_target(branch: pointer[Branch], text: Bytes) -> u32:
    """How many words into the branch the target for this text is."""
    piece: u32 = load32(text + branch.depth) & branch.keep
    same: u64 = v.o_equal(v.o_load(branch + 1), v.o_from_words(v.w_splat(piece * branch.repeat)))
    # Adding one to a label's bits carries into its last bit only if all the others are set.
    same &= ((same & ~branch.lasts) + branch.firsts) & branch.lasts
    label: Size = lowest_bit(same | cython.cast(u64, 1) << 63) >> branch.shift
    return branch.targets + (label | -cython.cast(Size, same == 0)) + (piece & branch.wide)


@cfunc
@inline
@nogil
@exceptval(check=False)
def confirm(dictionary: Dictionary, key: i32, text: Bytes) -> i32:
    """The longest key at `text` among `key` and its prefixes."""
    pattern: Bytes = dictionary.text + dictionary.bounds[key]
    length: Size = dictionary.bounds[key + 1] - dictionary.bounds[key]
    common: Size = common_length(pattern, text, length)
    return key if common == length else dictionary.prefix_within(key, common)


@cfunc
@inline
def length_at(dictionary: Dictionary, rank: Size) -> Size:
    return dictionary.bounds[dictionary.order[rank] + 1] - dictionary.bounds[dictionary.order[rank]]


@cfunc
@exceptval(0)
def add_subtree(body: Body, subtree: Subtree) -> u32:
    """Return its target. A key that is a prefix of all the others needs no label, because `confirm` finds it."""
    dictionary = body.dictionary
    skipping: cython.bint = subtree.depth >= body.root_depth + CHECKED_BYTES
    while True:
        if skipping:
            subtree.depth = length_at(dictionary, subtree.first)
            for rank in range(subtree.first + 1, subtree.stop):
                subtree.depth = min(subtree.depth, dictionary.shared[rank])
        if length_at(dictionary, subtree.first) > subtree.depth:
            return add_branch(body, subtree, longest_shift(dictionary, subtree))
        if subtree.first + 1 == subtree.stop:
            return 2 * dictionary.order[subtree.first] + 1
        subtree.first += 1


@cfunc
def longest_shift(dictionary: Dictionary, subtree: Subtree) -> Size:
    """The longest stride whose labels fit in a vector, and within which no key ends."""
    for shift in range(2, 0, -1):
        end: Size = subtree.depth + (1 << shift)
        labels: Size = 0
        for rank in range(subtree.first, subtree.stop):
            labels += rank == subtree.first or dictionary.shared[rank] < end
            if labels << shift > v.OCTETS or length_at(dictionary, rank) < end:
                break
        else:
            return shift
    return 0


@cfunc
@exceptval(0)
def add_branch(body: Body, subtree: Subtree, shift: Size) -> u32:
    """Add the branch, and queue the subtrees that its targets lead to. Return its offset."""
    dictionary = body.dictionary
    queued: Size = body.pending.size
    count = queue_children(body, subtree, subtree.depth + (1 << shift))
    children = cython.cast(pointer[Subtree], body.pending.data + queued)
    wide: cython.bint = count > v.OCTETS
    offset: Size = body.words.size // 4
    otherwise: Size = offset + cython.sizeof(Branch) // 4 + (0 if wide else ((count << shift) + 3) // 4)
    stop: Size = otherwise + (256 if wide else 1 + count)
    branch = cython.cast(pointer[Branch], body.words.extend(4 * (stop - offset) + 7 & -8))
    keep: u32 = (cython.cast(u64, 1) << (8 << shift)) - 1
    branch[0] = Branch(
        0, 0, keep, cython.cast(u32, -1) // keep, subtree.depth, shift, 255 * wide, otherwise + 1 - offset
    )
    shorter: i32 = dictionary.prefix_within(dictionary.order[subtree.first], subtree.depth)
    for slot in range(otherwise, stop):
        cython.cast(pointer[u32], body.words.data)[slot] = 0 if shorter == NO_KEY else 2 * shorter + 1
    for index in range(count):
        label: Bytes = dictionary.text + dictionary.bounds[dictionary.order[children[index].first]] + subtree.depth
        children[index].slot = otherwise + (label[0] if wide else 1 + index)
        if not wide:
            memcpy(cython.cast(pointer[u8], branch + 1) + (index << shift), label, 1 << shift)
            branch.firsts |= cython.cast(u64, 1) << (index << shift)
    branch.lasts = branch.firsts << (1 << shift) - 1
    body.branches += 1
    return offset


@cfunc
@exceptval(-1)
def queue_children(body: Body, subtree: Subtree, depth: Size) -> Size:
    """Split the keys into the runs that agree up to `depth`. Return how many there are."""
    count: Size = 0
    child = Subtree(subtree.first, 0, depth, 0)
    for rank in range(subtree.first + 1, subtree.stop + 1):
        if rank == subtree.stop or body.dictionary.shared[rank] < depth:
            child.stop = rank
            body.pending.append(cython.address(child), cython.sizeof(Subtree))
            child.first, count = rank, count + 1
    return count
