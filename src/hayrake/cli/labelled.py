"""Patterns with labels: tables as spreadsheets save them, and FASTA."""

from __future__ import annotations

import csv
import io
from itertools import islice
from typing import Any

DELIMITERS = "\t,;|"
# How far down the header may be, below titles and notes.
MOST_ROWS_ABOVE = 50


def read_table(
    text: bytes, name: str, pattern_column: str, label_column: str | None
) -> tuple[list[str], list[str] | None]:
    """The patterns and labels. Cells lose the spaces around them, and rows with no pattern are skipped."""
    table = text.decode().removeprefix("\ufeff")
    csv.field_size_limit(1 << 30)
    wanted = [pattern_column] if label_column is None else [pattern_column, label_column]
    delimiter, skipped, header, places = find_header(table, name, wanted)
    reader = rows_of(table, delimiter, strict=True)
    patterns, labels = [], []
    width, line = max(places) + 1, 1  # where the next row begins
    try:
        for row in islice(reader, skipped, None):
            if header and len(row) > len(header) and "".join(row[len(header) :]).strip():
                raise csv.Error(f"more cells than the header has: quote each that holds {delimiter!r}")
            is_header = row == header  # tables joined end to end repeat theirs
            row += [""] * (width - len(row))
            if not is_header and (pattern := row[places[0]].strip()):
                if "\n" in pattern or "\r" in pattern:
                    raise csv.Error("a pattern runs over several lines: give each its own row")
                patterns.append(pattern)
                labels.append(row[places[-1]].strip())
            line = reader.line_num + 1
    except csv.Error as error:
        advice = "" if ": " in str(error) else ': a quote is out of place; write " as "" inside a quoted cell'
        raise ValueError(f"{name}, line {max(line, skipped + 1)}: {error}{advice}") from None
    return patterns, None if label_column is None else labels


def rows_of(table: str, delimiter: str, strict: bool = False) -> Any:
    return csv.reader(io.StringIO(table, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def find_header(table: str, name: str, wanted: list[str]) -> tuple[str, int, list[str], list[int]]:
    """The delimiter, how many rows come before the data, the header, and the place of each wanted column.

    The header is the first row with all the names. Columns that are all given by number have none.
    """
    tops = {each: list(islice(rows_of(table[: 1 << 20], each), MOST_ROWS_ABOVE)) for each in DELIMITERS}
    headers = [
        (delimiter, index, row)
        for delimiter, rows in tops.items()
        for index, row in enumerate(rows)
        if set(map(normal, wanted)) <= set(map(normal, row))
    ]
    if headers:  # a title may be the name of a column too, so a row of several names comes first
        delimiter, index, header = min(headers, key=lambda found: (filled(found[2]) == 1, found[1]))
        names = list(map(normal, header))
        if twice := [column for column in wanted if names.count(normal(column)) > 1]:
            raise ValueError(f"{name}: more than one column is named {twice[0]!r}")
        return delimiter, index + 1, header, [names.index(normal(column)) for column in wanted]
    delimiter = max(DELIMITERS, key=lambda each: sum(len(row) > 1 for row in tops[each]))
    widest: list[str] = max(tops[delimiter], key=filled, default=[])
    if all(column.isdecimal() and 0 < int(column) <= len(widest) for column in wanted):
        return delimiter, 0, [], [int(column) - 1 for column in wanted]
    missing = [column for column in wanted if normal(column) not in map(normal, widest)] or wanted
    found = f"its columns are {', '.join(map(repr, widest))}" if widest else "it is empty"
    raise ValueError(f"{name}: there is no column {missing[0]!r}; {found}")


def normal(column: str) -> str:
    return " ".join(column.casefold().replace("_", " ").replace("-", " ").lstrip("#\ufeff").split())


def read_sequences(text: bytes, name: str) -> tuple[list[str], list[str]]:
    from hayrake.sources.sequences import read_records

    named = [record for records in read_records(io.BytesIO(text), name) for record in records]
    if empty := [label for label, bases in named if not bases]:
        raise ValueError(f"{name}: the record {empty[0]!r} has no sequence")
    return [bases.decode() for _, bases in named], [label for label, _ in named]
