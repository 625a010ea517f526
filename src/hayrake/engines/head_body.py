"""Head-Body (Yang and Prasanna): Aho-Corasick for the keys' first bytes only, and a compact trie for the rest.

A full automaton outgrows the cache, and text with many matches wanders all over it. The *head* is the automaton of the
keys' prefixes, cut at the greatest depth at which it still fits. Wherever it finds one, a walk starts from that
prefix's root in the *body* (`body.py`), and the head carries on. The body has no failure links, so it is small and
quick to build, but its walks may cover the same text again and again: the worst case is not linear.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i32, store64, u32
from cython.cimports.hayrake.engines.aho_corasick import AhoCorasick
from cython.cimports.hayrake.engines.automaton import Automaton, row_bytes_within
from cython.cimports.hayrake.engines.body import Body
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.engines.records import Trace

# A share of a last-level cache. The streams hide its latency, so this beats a head that fits in the second level.
HEAD_BYTES = 8 << 20
DEEPEST_HEAD = 16


@cython.final
@cython.cclass
class HeadBody(AhoCorasick):
    body: Body
    head_tables: dict[str, Block]
    roots: pointer[u32]  # for each move of the head, the root that it finds

    def __init__(self, dictionary: Dictionary) -> None:
        depth = head_depth(dictionary)
        self.body, self.head_tables = Body(dictionary, depth), {}
        prefixes = Dictionary(prefixes_of(dictionary, depth), self.head_tables)
        head = Automaton(prefixes, row_bytes_within(prefixes, depth - 1))
        found = self.head_tables["roots"] = head.fold_leaves()
        super().__init__(dictionary, head)
        del self.head_tables["automaton nodes"]
        self.roots = cython.cast(pointer[u32], found.data)
        root_of = cython.cast(pointer[u32], self.body.roots.data)
        for cell in range(found.size // 4):
            prefix: i32 = self.roots[cell]
            self.roots[cell] = root_of[prefix] if prefix != NO_KEY else 0
        self.depth = depth
        self.chunk_size = self.stretch * (8 if dictionary.longest < 10_000 else 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def report(self, text: Bytes, origin: Size, count: Size, trace: pointer[Trace], hits: pointer[Hit]) -> Size:
        walks, classes = hits - count, self.automaton.classes
        for index in range(count):
            at: Size = trace.marked[index]
            walks[index] = Hit(origin + at, self.roots[(trace.states[at + 1] & -2) + classes[text[at]]])
        return self.body.walk(text - origin, walks, count, trace)

    def describe(self) -> str:
        return (
            f"head-body, with a head of {self.automaton.dense:,} states and depth {self.depth}, "
            f"and a body of {self.body.branches:,} branches"
        )

    def memory(self) -> int:
        return sum(map(len, self.head_tables.values())) + len(self.body.words)


@cfunc
def head_depth(dictionary: Dictionary) -> Size:
    """The greatest depth at which the head fits. Its deepest states are leaves, which need no rows."""
    fits: Size = 1
    too_deep: Size = min(dictionary.longest, DEEPEST_HEAD) + 1
    while fits + 1 < too_deep:
        depth: Size = (fits + too_deep) // 2
        prefixes = prefixes_of(dictionary, depth)
        # Each prefix takes at least one move, which often settles it without sorting them.
        if 4 * prefixes.count <= HEAD_BYTES and row_bytes_within(Dictionary(prefixes, {}), depth - 1) <= HEAD_BYTES:
            fits = depth
        else:
            too_deep = depth
    return fits


@cfunc
def prefixes_of(dictionary: Dictionary, depth: Size) -> Strings:
    """The keys' different prefixes of up to `depth` bytes, in order."""
    text, offsets = zeros(0), zeros(8)
    for rank in range(dictionary.count):
        if dictionary.shared[rank] < depth:
            key: u32 = dictionary.order[rank]
            length: Size = dictionary.bounds[key + 1] - dictionary.bounds[key]
            text.append(dictionary.text + dictionary.bounds[key], min(length, depth))
            store64(offsets.extend(8), text.size)
    return Strings(text, offsets, False)
