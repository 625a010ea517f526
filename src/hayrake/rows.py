"""The calls on columns. Rows go through the scan in batches, so thousands share the cost of starting a search."""

from __future__ import annotations

import cython
from cython import cfunc, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Size, i64
from cython.cimports.hayrake.scan.matches import Matches
from cython.cimports.hayrake.scan.row_sinks import RowCollector, RowCounter, RowMarker, RowSink, RowSplicer
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.sources.column import Column
from cython.cimports.hayrake.sources.rows import CodedRows, ObjectRows, Rows, text_object

from hayrake.replacing import replacement_table
from hayrake.sources.containers import open_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.matcher import Matcher

# A batch stays in the second-level cache from when it is gathered until it is searched. Threads need more to share.
BATCH_SIZE = cython.declare(Size, 256 << 10)
SHARED_BATCH_SIZE = cython.declare(Size, 4 << 20)


def count_rows(matcher: Matcher, container: object, as_bools: bool) -> Any:
    column = checked_column(matcher, container)
    return column.of_numbers([counted(matcher, rows, as_bools) for rows in column.parts], as_bools)


def find_all_rows(matcher: Matcher, container: object) -> Matches:
    """The package's own callers may give `Rows` as they are."""
    finder = matcher._scanner.finder
    sink: RowCollector = RowCollector(matcher._want, finder.has_distances, finder.has_strands)
    first: Size = 0
    rows: Rows
    for rows in [container] if isinstance(container, Rows) else checked_column(matcher, container).parts:
        sink.unicode = rows.unicode
        search(matcher._scanner, rows, sink, first)
        first += rows.count
    return sink.matches


def replace_rows(matcher: Matcher, container: object, new: Any) -> Any:
    column = checked_column(matcher, container)
    if callable(new):
        return column.of_texts([replaced_one_by_one(matcher, rows, new) for rows in column.parts])
    rows: Rows = column.parts[0]
    table, kept = replacement_table(matcher, new, bool(rows.typed and rows.unicode))
    if refuses_surrogates(rows):
        str(table.text, "utf-8")
    splicer = RowSplicer(matcher._replace_want, table, kept)
    return column.of_texts([replaced(matcher._scanner, rows, splicer) for rows in column.parts])


@cfunc
def checked_column(matcher: Matcher, container: object) -> Column:
    column: Column = Column(container) if type(container) is list else open_column(container)
    rows: Rows = column.parts[0]
    matcher._check_text("" if rows.typed and rows.unicode else b"")
    return column


@cfunc
def refuses_surrogates(rows: Rows) -> cython.bint:
    """Arrow's strings must be valid UTF-8, so callers raise `UnicodeError` by a strict conversion."""
    return rows.unicode and not isinstance(rows, ObjectRows)


@cfunc
def next_batch(scanner: Scanner, rows: Rows) -> Source:
    if scanner.fixed_parts:
        return rows.next_batch(16 * scanner.chunk_size)
    return rows.next_batch(BATCH_SIZE if scanner.threads == 1 else SHARED_BATCH_SIZE)


@cfunc
def search(scanner: Scanner, rows: Rows, sink: RowSink, first: Size) -> cython.int:
    while rows.done < rows.count:
        batch = next_batch(scanner, rows)
        sink.search(scanner, batch, first + rows.first)
    return 0


@cfunc
def counted(matcher: Matcher, rows: Rows, as_bools: cython.bint) -> Block:
    if isinstance(rows, CodedRows):
        coded: CodedRows = rows
        if coded.values.count < coded.count:  # each category is searched once
            return coded.spread(counted(matcher, coded.values, as_bools), 1 if as_bools else 8)
    sink: RowCounter = RowMarker(rows.count) if as_bools else RowCounter(matcher._want, rows.count)
    search(matcher._scanner, rows, sink, 0)
    return sink.numbers


@cfunc
def replaced(scanner: Scanner, rows: Rows, splicer: RowSplicer) -> Any:
    """`Strings`, or for a list another that shares the strings that had no match."""
    items: list[Any] | None = cython.cast(ObjectRows, rows).items[:] if isinstance(rows, ObjectRows) else None
    text, offsets = zeros(0), zeros(8)
    if items is None:  # memory that is never touched costs nothing, and growing would copy
        text.reserve(rows.likely_size * 5 // 4)
        offsets.reserve(8 * (rows.count + 1))
    while rows.done < rows.count:
        batch = next_batch(scanner, rows)
        splicer.rewrite_rows(scanner, batch, text, offsets)
        if items is not None:
            bounds = cython.cast(pointer[i64], offsets.data)
            for row in range(batch.rows):
                if splicer.touched.data[row] or not (rows.unicode or is_settled(items[rows.first + row], rows, row)):
                    size: Size = bounds[row + 1] - bounds[row]
                    items[rows.first + row] = text_object(text.data + bounds[row], size, rows.unicode)
            text.size, offsets.size = 0, 8
    return Strings(text, offsets, rows.unicode) if items is None else items


@cfunc
def is_settled(item: object, rows: Rows, row: Size) -> cython.bint:
    """Whether a binary row can go into the result as it is. Other buffers become bytes."""
    return type(item) is bytes or rows.nulls.data[rows.first + row]


@cfunc
def replaced_one_by_one(matcher: Matcher, rows: Rows, function: Any) -> list[Any]:
    flags, texts = counted(matcher, rows, True), rows.texts()
    for row in range(rows.count):
        if flags.data[row]:
            texts[row] = matcher.replace(texts[row], function)
            if refuses_surrogates(rows):
                texts[row].encode()
    return texts
