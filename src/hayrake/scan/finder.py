"""`Finder`: turns one chunk into the matches that start in it. It runs an engine and the word test."""

from __future__ import annotations

import cython
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Size, i64
from cython.cimports.hayrake.engines.engine import Workspace
from cython.cimports.hayrake.scan.chunk import Chunk, ChunkRule
from cython.cimports.hayrake.scan.layout import EVERY, Span


@cython.cclass
class Finder:
    """Immutable, and shared by all threads. `chunk_size` is how many units of haystack it likes to take at once."""

    def __init__(self, rule: ChunkRule, chunk_size: Size) -> None:
        self.rule = rule
        # Context is searched twice, so long patterns need long chunks to keep the time linear.
        context: Size = rule.before + rule.after
        self.chunk_size: Size = max(chunk_size, min(16 * context, max(2 * context, 4 << 20)))
        self.has_distances = self.has_strands = False

    def new_workspace(self) -> Workspace:
        return Workspace()

    def find(self, chunk: Chunk, want: cython.int, room: Size, spans: Block, workspace: Workspace) -> Size:
        """Append what `want` asks of each start to `spans`, in order, as positions of the chunk.

        Return the first start that is not done: `chunk.starts`, or an earlier one after adding at least `room` spans.
        """
        raise NotImplementedError

    def count(self, chunk: Chunk, spans: Block, workspace: Workspace) -> i64:
        """How many occurrences start in the chunk. `spans` is empty, and is left so."""
        self.find(chunk, EVERY, 1 << 60, spans, workspace)
        total: i64 = spans.size // cython.sizeof(Span)
        spans.size = 0
        return total

    def first_undecided(self, chunk: Chunk) -> Size:
        """For the last chunk so far of a stream: a start before which more text can change nothing."""
        return 0

    def describe(self) -> str:
        raise NotImplementedError

    def memory(self) -> int:
        """Bytes held outside the matcher's tables."""
        return 0
