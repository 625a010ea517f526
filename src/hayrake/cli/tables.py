"""Patterns with labels: tables as spreadsheets save them, and FASTA."""

from __future__ import annotations

import csv
import io
from itertools import islice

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
    reader = csv.reader(io.StringIO(table, newline=""), delimiter=delimiter, skipinitialspace=True, strict=False)
    patterns, labels = [], []
    width, line = max(places) + 1, 0
    for index, row in enumerate(reader):
        line, first_line = reader.line_num, line + 1
        if index < skipped or row == header:  # tables joined end to end repeat their header
            continue
        if header and len(row) > len(header) and any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{name}, line {first_line}: more cells than the header has: quote each that has {delimiter!r}"
            )
        if line > first_line:
            check_quotes(row, places[0], f"{name}, line {first_line}", delimiter)
        row += [""] * (width - len(row))
        if pattern := row[places[0]].strip():
            patterns.append(pattern)
            labels.append(row[places[-1]].strip())
    return patterns, None if label_column is None else labels


def check_quotes(row: list[str], place: int, where: str, delimiter: str) -> None:
    """A row of several lines may have a note with line breaks, or a stray quote that has swallowed other rows."""
    for index, cell in enumerate(row):
        lines = cell.strip().splitlines()
        swallowed = cell.endswith(("\n", "\r")) and index == len(row) - 1 and delimiter in cell
        if len(lines) > 1 and (index == place or swallowed):
            raise ValueError(f"{where}: a quote here runs over several lines: close it, or give each pattern a row")


def find_header(table: str, name: str, wanted: list[str]) -> tuple[str, int, list[str], list[int]]:
    """The delimiter, how many rows come before the data, the header, and the place of each wanted column.

    The header is the first row with all the names. Columns that are all given by number have none.
    """
    tops = {
        delimiter: list(
            islice(
                csv.reader(io.StringIO(table[: 1 << 20], newline=""), delimiter=delimiter, skipinitialspace=True),
                MOST_ROWS_ABOVE,
            )
        )
        for delimiter in DELIMITERS
    }
    found = []
    for delimiter, rows in tops.items():
        for index, row in enumerate(rows):
            names = [normal(cell) for cell in row]
            if all(normal(column) in names for column in wanted):
                found.append((len(row) == 1, index, delimiter, row))
    if found:  # a title may be the name of a column too, so a row of several cells comes first
        _, index, delimiter, header = min(found, key=lambda choice: choice[:2])
        names = [normal(cell) for cell in header]
        if twice := [column for column in wanted if names.count(normal(column)) > 1]:
            raise ValueError(f"{name}: more than one column is named {twice[0]!r}")
        return delimiter, index + 1, header, [names.index(normal(column)) for column in wanted]
    delimiter = max(DELIMITERS, key=lambda delimiter: sum(len(row) > 1 for row in tops[delimiter]))
    widest = max(tops[delimiter], key=lambda row: sum(map(bool, row)), default=[])
    if all(column.isdecimal() and 0 < int(column) <= len(widest) for column in wanted):
        return delimiter, 0, [], [int(column) - 1 for column in wanted]
    missing = [column for column in wanted if normal(column) not in map(normal, widest)] or wanted
    raise ValueError(f"{name}: there is no column {missing[0]!r} among {', '.join(map(repr, widest)) or 'none'}")


def normal(column: str) -> str:
    return " ".join(column.casefold().replace("_", " ").replace("-", " ").lstrip("#\ufeff").split())


def read_sequences(text: bytes, name: str) -> tuple[list[str], list[str]]:
    from hayrake.sources.sequences import read_records

    named = [record for records in read_records(io.BytesIO(text), name) for record in records]
    if empty := [label for label, bases in named if not bases]:
        raise ValueError(f"{name}: the record {empty[0]!r} has no sequence")
    return [bases.decode() for _, bases in named], [label for label, _ in named]
