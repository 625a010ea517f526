"""`Engine`: what every search algorithm offers to the scan."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import Bytes, Size
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.layout import LOOKAHEAD, Hit


@cython.cclass
class Workspace:
    """One thread's memory for one engine. The blocks start empty: reserve what you need.

    `scratch` holds nothing between calls. `state` belongs to the outermost engine, and lasts. `hits` is for
    whoever calls the engine. `lookahead` is the distance from a byte of text to one worth prefetching.
    """

    def __init__(self) -> None:
        self.scratch, self.state, self.hits = zeros(0), zeros(0), zeros(0)
        self.lookahead: Size = LOOKAHEAD


@cython.cclass
class Engine:
    """An immutable search algorithm, which any number of threads may run at once.

    This base class finds nothing, which makes it the engine for no patterns.
    """

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.chunk_size: Size = 64 << 10

    def scan(self, text: Bytes, starts: Size, length: Size, hits: pointer[Hit], workspace: Workspace) -> Size:
        """Write the longest key at each position below `starts` that has one, in order. Return how many.

        The text has `length` bytes, but may be read as far as `starts + dictionary.longest + PADDING`. A key that runs
        past `length` is harmless: the caller cuts it back. `hits` has room for `starts` and PADDING bytes more.
        """
        return 0

    def describe(self) -> str:
        return "none"

    def memory(self) -> int:
        """Bytes held outside `dictionary.tables`."""
        return 0
