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
from cython.cimports.hayrake.engines.automaton import Automaton, byte_classes
from cython.cimports.hayrake.engines.body import Body
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.engines.records import STRETCH, Trace

HEAD_BYTES = 1 << 20
DEEPEST_HEAD = 16


@cython.final
@cython.cclass
class HeadBody(AhoCorasick):
    body: Body
    head_tables: dict[str, Block]
    roots: pointer[u32]  # for each move of the head, the root that it finds

    def __init__(self, dictionary: Dictionary) -> None:
        depth, row_bytes = plan_head(dictionary)
        self.body = Body(dictionary, depth)
        self.head_tables = {}
        prefixes, roots = plant_prefixes(dictionary, depth, self.body)
        super().__init__(dictionary, Automaton(Dictionary(prefixes, self.head_tables), row_bytes))
        found = self.head_tables["roots"] = self.automaton.fold_leaves()
        del self.head_tables["automaton nodes"]
        self.roots = cython.cast(pointer[u32], found.data)
        root_of = cython.cast(pointer[u32], cython.cast(Block, roots).data)
        for cell in range(found.size // 4):
            prefix: i32 = self.roots[cell]
            self.roots[cell] = root_of[prefix] if prefix != NO_KEY else 0
        self.depth = depth
        self.chunk_size = STRETCH * (8 if dictionary.longest < 10_000 else 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def report(self, text: Bytes, origin: Size, count: Size, trace: pointer[Trace], hits: pointer[Hit]) -> Size:
        walks, classes = hits - count, self.automaton.classes
        for index in range(count):
            at: Size = trace.marked[index]
            walks[index] = Hit(origin + at, self.roots[(trace.states[at + 1] & -2) + classes[text[at]]])
        return self.body.walk(text - origin, walks, count, trace.marked)

    def describe(self) -> str:
        return (
            f"head-body, with a head of {self.automaton.dense:,} states and depth {self.depth}, "
            f"and a body of {self.body.branches:,} branches"
        )

    def memory(self) -> int:
        return sum(map(len, self.head_tables.values())) + len(self.body.words)


@cfunc
def plan_head(dictionary: Dictionary) -> tuple[int, int]:
    """The head's depth, and the bytes of rows that are sure to cover all its states but the deepest."""
    width = max(bytes(byte_classes(dictionary.patterns))) + 1
    plan = 1, 4 * (width + 2)
    for depth in range(2, min(dictionary.longest, DEEPEST_HEAD) + 1):
        prefixes: Size = 0
        limit: u32 = depth
        for index in range(dictionary.count):
            prefixes += dictionary.shared[index] < limit
        row_bytes = 4 * (width + 2) * sum([min(pow(width, level), prefixes) for level in range(depth)])
        if row_bytes > HEAD_BYTES:
            break
        plan = depth, row_bytes
    return plan


@cfunc
def plant_prefixes(dictionary: Dictionary, depth: Size, body: Body) -> tuple[Strings, Block]:
    """The keys' different prefixes of up to `depth` bytes, and each one's root in the body (u32)."""
    text, offsets, roots = zeros(0), zeros(8), zeros(0)
    first: Size = 0
    for stop in range(1, dictionary.count + 1):
        if stop == dictionary.count or dictionary.shared[stop] < depth:
            key: u32 = dictionary.order[first]
            length: Size = dictionary.bounds[key + 1] - dictionary.bounds[key]
            text.append(dictionary.text + dictionary.bounds[key], min(length, depth))
            store64(offsets.extend(8), text.size)
            root: u32 = body.plant(first, stop)
            roots.append(cython.address(root), 4)
            first = stop
    return Strings(text, offsets, False), roots
