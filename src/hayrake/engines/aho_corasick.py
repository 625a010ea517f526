"""Aho-Corasick: one move of an automaton for each byte, however many keys there are. Linear time on any input.

`automaton.py` builds it, and `streams.py` runs it. It reads from right to left, so that it finds keys by their starts.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size, u32
from cython.cimports.hayrake.engines.automaton import Automaton
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.engine import Engine, Workspace
from cython.cimports.hayrake.engines.layout import Hit
from cython.cimports.hayrake.engines.records import STREAM_SIZE, STRETCH, Trace
from cython.cimports.hayrake.engines.streams import entry_state, mark_odd_states, run, stream_count
from cython.cimports.libc.string import memmove

MOST_ROW_BYTES = 128 << 20


@cython.cclass
class AhoCorasick(Engine):
    """`depth` is the length of the longest string in the automaton."""

    def __init__(self, dictionary: Dictionary, automaton: Automaton | None = None) -> None:
        super().__init__(dictionary)
        self.automaton = automaton or Automaton(dictionary, MOST_ROW_BYTES)
        self.depth = dictionary.longest
        self.stretch = stream_count(self.automaton) * STREAM_SIZE
        self.chunk_size = STRETCH * max(2, 2 * self.depth // STRETCH)

    @cfunc
    @nogil
    @exceptval(-1)
    def scan(self, text: Bytes, starts: Size, length: Size, hits: pointer[Hit], workspace: Workspace) -> Size:
        workspace.scratch.reserve(cython.sizeof(Trace))
        trace = cython.cast(pointer[Trace], workspace.scratch.data)
        state: u32 = entry_state(self.automaton, text + starts, min(length - starts, self.depth - 1), trace)
        # The stretches come last to first, so `hits` fills from its end.
        first: Size = starts
        for stretch in range((starts - 1) // self.stretch, -1, -1):
            origin: Size = stretch * self.stretch
            size: Size = min(starts - origin, self.stretch)
            state = run(self.automaton, text + origin, size, state, trace.states)
            first -= self.report(text + origin, origin, mark_odd_states(trace, size), trace, hits + first)
        memmove(hits, hits + first, (starts - first) * cython.sizeof(Hit))
        return starts - first

    def report(self, text: Bytes, origin: Size, count: Size, trace: pointer[Trace], hits: pointer[Hit]) -> Size:
        """Write the hits at the `count` marked positions, so that they end at `hits`. Return how many there are."""
        dense_keys = self.automaton.rows + self.automaton.width - 1  # these states are all odd
        first_sparse: u32 = self.automaton.first_sparse
        for index in range(count):
            at: Size = trace.marked[index]
            state: u32 = trace.states[at]
            hit = hits + index - count
            hit.start, hit.key = (
                origin + at,
                dense_keys[state] if state < first_sparse else self.automaton.key_of(state),
            )
        return count

    def describe(self) -> str:
        return f"aho-corasick, with {self.automaton.dense:,} dense states and {self.automaton.sparse:,} sparse ones"
