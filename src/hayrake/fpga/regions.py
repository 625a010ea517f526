"""Searches the stretches of a haystack around some offsets, as the rows of a column."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, pointer
from cython.cimports.hayrake.base.memory import Block, borrow, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i64
from cython.cimports.hayrake.scan.matches import Matches
from cython.cimports.hayrake.sources.rows import Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.matcher import Matcher


@cython.final
@cython.cclass
class Regions(Rows):
    """Row `i` is the haystack from `edges[2 * i]` to `edges[2 * i + 1]`. Regions that touch are joined, so each
    match is found once, and in order."""

    haystack: Block
    memory: Block
    edges: pointer[i64]

    def __init__(self, haystack: Block, offsets: Block, before: Size, after: Size) -> None:
        self.haystack, self.memory = haystack, zeros(2 * offsets.size)
        self.edges = edges = cython.cast(pointer[i64], self.memory.data)
        count: Size = 0
        last: i64 = 0
        stop: i64 = -1
        for index in range(offsets.size // 8):
            offset: i64 = cython.cast(pointer[i64], offsets.data)[index]
            if not last <= offset <= haystack.size:
                raise ValueError(f"candidate {index} is {offset:,}, but must be from {last:,} to {haystack.size:,}")
            # Written for every offset, and kept only for one that opens a region, so that no branch is in doubt.
            edges[2 * count] = start = max(offset - before, 0)
            count += start > stop
            edges[2 * count - 1] = stop = min(offset + after, haystack.size)
            last = offset
        self.open(count, False, True)

    @cfunc
    @exceptval(-2)
    def locate(self, row: Size, text: pointer[Bytes]) -> Size:
        text[0] = self.haystack.data + self.edges[2 * row]
        return self.edges[2 * row + 1] - self.edges[2 * row]


def search_around(matcher: Matcher, haystack: Any, offsets: Any, before: Size, after: Size) -> Matches:
    """The matches from `before` each offset to `after` it. `offsets` is a buffer of int64, in rising order."""
    regions: Regions = Regions(borrow(haystack), borrow(offsets), before, after)
    matches: Matches = matcher.find_all_rows(regions)  # type: ignore[arg-type]
    rows = cython.cast(pointer[i64], matches.row_column.data)
    starts = cython.cast(pointer[i64], matches.start_column.data)
    ends = cython.cast(pointer[i64], matches.end_column.data)
    for index in range(matches.count):
        starts[index] += regions.edges[2 * rows[index]]
        ends[index] += regions.edges[2 * rows[index]]
    matches.row_column = None  # type: ignore[assignment]
    return matches
