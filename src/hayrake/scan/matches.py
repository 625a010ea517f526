"""`Matches`: what a search gives back."""

from __future__ import annotations

import cython
from cython import cfunc, pointer
from cython.cimports.cpython.number import PyIndex_Check, PyNumber_AsSsize_t
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.system import PyObject_GC_UnTrack, new_tuple
from cython.cimports.hayrake.base.types import Size, i32, i64
from cython.cimports.hayrake.scan.layout import Span

from hayrake.scan.match import InexactMatch, Match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, SupportsIndex, overload


@cython.final
@cython.freelist(8)
@cython.no_gc
@cython.cclass
class Matches:
    """The matches of one search, in order, held as columns.

    Index it or iterate over it for `Match` objects, take the columns as buffers (`numpy.asarray(matches.starts)`), or
    hand it to a data-frame library (`polars.DataFrame(matches)`, `pyarrow.table(matches)`). None of those copies.
    """

    def __cinit__(self) -> None:
        self.start_column = Block.__new__(Block)
        self.end_column = Block.__new__(Block)
        self.pattern_column = Block.__new__(Block)

    def append(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        starts = cython.cast(pointer[i64], self.start_column.extend(8 * count))
        ends = cython.cast(pointer[i64], self.end_column.extend(8 * count))
        patterns = cython.cast(pointer[i32], self.pattern_column.extend(4 * count))
        for index in range(count):
            starts[index], ends[index], patterns[index] = spans[index].start, spans[index].end, spans[index].pattern
        if self.distance_column is not None:
            distances = cython.cast(pointer[i32], self.distance_column.extend(4 * count))
            for index in range(count):
                distances[index] = spans[index].distance
        if self.strand_column is not None:
            strands = self.strand_column.extend(count)
            for index in range(count):
                strands[index] = 45 if spans[index].reverse else 43  # "-" or "+"
        self.count += count
        return 0

    @property
    def starts(self) -> memoryview:
        """Where each match starts (int64)."""
        return memoryview(self.start_column).cast("l")

    @property
    def ends(self) -> memoryview:
        """Where each match ends, exclusive (int64)."""
        return memoryview(self.end_column).cast("l")

    @property
    def pattern_ids(self) -> memoryview:
        """The index of each match's pattern (int32)."""
        return memoryview(self.pattern_column).cast("i")

    @property
    def distances(self) -> memoryview:
        """The mismatches or edits in each match (int32)."""
        return memoryview(zeros(4 * self.count) if self.distance_column is None else self.distance_column).cast("i")

    @property
    def strands(self) -> str:
        """One character for each match: "+", or "-" for a reverse complement."""
        return "+" * self.count if self.strand_column is None else str(self.strand_column, "ascii")

    @property
    def rows(self) -> memoryview:
        """The row of each match (int64), from `find_all_rows`."""
        if self.row_column is None:
            raise AttributeError("only the matches from find_all_rows have rows")
        return memoryview(self.row_column).cast("l")

    def tolist(self) -> list[tuple[int, int, int]]:
        """Plain `(start, end, pattern_id)` tuples."""
        return [self.tuple_at(index) for index in range(self.count)]

    def tuple_at(self, index: Size) -> Any:
        start = cython.cast(pointer[i64], self.start_column.data)[index]
        end = cython.cast(pointer[i64], self.end_column.data)[index]
        return untracked((start, end, cython.cast(pointer[i32], self.pattern_column.data)[index]))

    def match_at(self, index: Size) -> Any:
        if self.distance_column is None and self.strand_column is None:
            return untracked(new_tuple(Match, (self.tuple_at(index),)))
        match = InexactMatch(self.tuple_at(index))
        if self.distance_column is not None:
            match.distance = cython.cast(pointer[i32], self.distance_column.data)[index]
        if self.strand_column is not None:
            match.strand = chr(self.strand_column.data[index])
        return match

    def __len__(self) -> Size:
        return self.count

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: SupportsIndex) -> Match: ...
        @overload
        def __getitem__(self, index: slice) -> Matches: ...

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return from_columns({name: column[index].tobytes() for name, column in self._columns().items()})
        if not PyIndex_Check(index):
            raise TypeError(f"an index of Matches must be an integer or a slice, not {type(index).__name__}")
        place: Size = PyNumber_AsSsize_t(index, IndexError)
        if not -self.count <= place < self.count:
            raise IndexError(f"there is no match {place:,} among {self.count:,}")
        return self.match_at(place + self.count if place < 0 else place)

    def __iter__(self) -> Iterator[Match]:
        iterator: MatchIterator = MatchIterator.__new__(MatchIterator)
        iterator.matches = self
        return iterator

    def __eq__(self, other: object) -> bool:
        return self._columns() == other._columns() if isinstance(other, Matches) else NotImplemented

    def __repr__(self) -> str:
        shown = [str(tuple(self.match_at(index))) for index in range(min(self.count, 5))]
        if self.row_column is not None:
            shown = [f"{match} in row {row}" for match, row in zip(shown, self.rows, strict=False)]
        listed = f": {', '.join(shown)}{', ...' if self.count > 5 else ''}" if shown else ""
        return f"<{self.count:,} match{'' if self.count == 1 else 'es'}{listed}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_columns, ({name: column.tobytes() for name, column in self._columns().items()},)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        from hayrake.scan.arrow import export_stream

        return export_stream(self._columns())

    def _columns(self) -> dict[str, memoryview]:
        """The columns that apply, by the names that they have in a table."""
        columns = {"row": self.rows} if self.row_column is not None else {}
        columns.update(start=self.starts, end=self.ends, pattern_id=self.pattern_ids)
        if self.distance_column is not None:
            columns["distance"] = self.distances
        if self.strand_column is not None:
            columns["strand"] = memoryview(self.strand_column)
        return columns


@cython.final
@cython.freelist(8)
@cython.no_gc
@cython.cclass
class MatchIterator:
    matches: Matches
    index: Size

    def __iter__(self) -> MatchIterator:
        return self

    def __next__(self) -> Any:
        if self.index >= self.matches.count:
            raise StopIteration
        self.index += 1
        return self.matches.match_at(self.index - 1)


def new_matches(distances: cython.bint, strands: cython.bint) -> Matches:
    matches: Matches = Matches.__new__(Matches)
    if distances:
        matches.distance_column = Block.__new__(Block)
    if strands:
        matches.strand_column = Block.__new__(Block)
    return matches


@cfunc
@cython.inline
def untracked(numbers: Any) -> Any:
    """Numbers make no cycle, and the garbage collector would go through millions of them again and again."""
    PyObject_GC_UnTrack(cython.cast(cython.p_void, numbers))
    return numbers


@cfunc
def copy_of(data: bytes | None) -> Block | None:
    if data is None:
        return None
    block = zeros(0)
    block.append(cython.cast(cython.p_const_char, data), len(data))
    return block


def from_columns(columns: dict[str, bytes]) -> Matches:
    matches = new_matches(False, False)
    matches.start_column, matches.end_column = copy_of(columns["start"]), copy_of(columns["end"])
    matches.pattern_column, matches.row_column = copy_of(columns["pattern_id"]), copy_of(columns.get("row"))
    matches.distance_column, matches.strand_column = copy_of(columns.get("distance")), copy_of(columns.get("strand"))
    matches.count = matches.start_column.size // 8
    return matches
