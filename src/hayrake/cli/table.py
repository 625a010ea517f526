# mypy: no-strict-optional
"""`TablePrinter`: one row for each match, as TSV, JSON Lines or BED."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings, pack
from cython.cimports.hayrake.base.types import Bytes, Size, i64, u8
from cython.cimports.hayrake.cli.cells import write_hex_cell, write_json_cell, write_tsv_cell
from cython.cimports.hayrake.cli.layout import (
    COUNT_FIELD,
    DISTANCE_FIELD,
    END_FIELD,
    FILE_FIELD,
    LABEL_FIELD,
    LINE_FIELD,
    MATCH_FIELD,
    MOST_GROWTH,
    PATTERN_FIELD,
    RECORD_FIELD,
    START_FIELD,
    STRAND_FIELD,
)
from cython.cimports.hayrake.cli.printer import Printer, write_bytes, write_number, write_string
from cython.cimports.hayrake.jobs.layout import NEWLINE, RETURN, SEQUENCE, Entry
from cython.cimports.hayrake.jobs.receiver import Receiver, text_of
from cython.cimports.hayrake.jobs.searcher import next_byte
from cython.cimports.hayrake.scan.layout import Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

FIELDS = ("file", "record", "line", "start", "end", "pattern", "label", "match", "text", "distance", "strand", "count")
NUMBER_FIELDS = ("line", "start", "end", "distance", "count")


def punctuation(fields: list[str], json: cython.bint) -> list[str]:
    """What comes before each field of a row, and after the last."""
    if not json:
        return ["", *["\t"] * (len(fields) - 1), "\n"]
    quotes = ["" if field in NUMBER_FIELDS else '"' for field in fields]
    closers = ["{", *[quote + "," for quote in quotes]]
    return [
        *[f'{closers[at]}"{fields[at]}":{quotes[at]}' for at in range(len(fields))],
        quotes[len(fields) - 1] + "}\n",
    ]


@cython.final
@cython.cclass
class TablePrinter(Printer):
    """Without labels a pattern is its own. Text that is not FASTA or FASTQ is one record, named as its file."""

    fields: Block
    punctuation: Strings
    json: cython.bint
    hex: cython.bint
    patterns: Strings
    labels: Strings
    file: Block  # as a cell
    record: Block
    record_start: i64
    entry: pointer[cython.const[Entry]]
    # The row of a candidate that selection has yet to decide on, as its entry will be gone by then.
    undecided_row: Block
    undecided_start: i64

    def __init__(
        self,
        matcher: Any,
        fields: list[str],
        form: str,
        write: Callable[[Any], object],
        complain: Callable[[str], None],
    ) -> None:
        super().__init__(matcher._want, write, complain)
        self.json, self.hex = form == "jsonl", matcher._options.hex
        self.fields = pack([bytes([FIELDS.index(field) for field in fields])], "field").text
        self.punctuation = pack(punctuation(fields, self.json), "field")
        self.patterns = matcher._patterns
        self.labels = self.patterns if matcher._labels is None else matcher._labels
        self.file, self.record, self.undecided_row = zeros(0), zeros(0), zeros(0)
        if form == "tsv":
            header = pack(["\t".join(fields) + "\n"], "header")
            self.output.append(header.data, header.text.size)

    def print_counts(self, tallies: Block) -> None:
        """A row for each pattern that was found, the most frequent first."""
        counts = cython.cast(pointer[i64], tallies.data)
        found = [(counts[pattern], pattern, pattern) for pattern in range(self.patterns.count) if counts[pattern]]
        found.sort(key=lambda row: row[0], reverse=True)
        self.print_rows(b"", found)

    def print_rows(self, name: bytes, matches: Iterable[tuple[int, int, int]]) -> None:
        """Matches that were found some other way, with no line numbers or text."""
        self.name = pack([name], "name").text
        self.begin_input()
        for start, end, pattern in matches:
            span = Span(start, end, pattern, 0, 0)
            self.room(0)
            self.write_row(self.output, cython.address(span))
        self.flush()

    @cfunc
    @nogil
    @exceptval(-1)
    def begin_input(self) -> cython.int:
        self.record_start, self.undecided_start = 0, -1
        self.set_cell(self.file, self.name.data, self.name.size)
        return self.set_cell(self.record, self.name.data, self.name.size)

    @cfunc
    @nogil
    @exceptval(-1)
    def handle(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        if entry.kind == SEQUENCE:
            self.record_start = entry.offset
            return self.set_cell(self.record, text_of(entry), entry.size)
        self.entry = entry
        Receiver.handle(self, entry)
        if self.undecided and self.candidate.start != self.undecided_start:
            self.undecided_row.size, self.undecided_start = 0, self.candidate.start
            self.write_row(self.undecided_row, cython.address(self.candidate))
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        for index in range(count):
            self.room(0)
            if spans[index].start == self.undecided_start:
                self.output.append(self.undecided_row.data, self.undecided_row.size)
            else:
                self.write_row(self.output, spans + index)
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def write_row(self, block: Block, span: pointer[cython.const[Span]]) -> cython.int:
        pattern: Size = span.pattern
        longest: Size = self.patterns.longest + self.labels.longest + (self.entry.size if self.entry else 0)
        widest: Size = MOST_GROWTH * longest + self.file.size + self.record.size + 64
        if block.size + self.fields.size * widest > block.capacity:
            block.reserve(block.size + self.fields.size * widest)
        out = block.data + block.size
        for index in range(self.fields.size):
            out = write_string(out, self.punctuation, index)
            field: cython.int = self.fields.data[index]
            if field == FILE_FIELD:
                out = write_bytes(out, self.file.data, self.file.size)
            elif field == RECORD_FIELD:
                out = write_bytes(out, self.record.data, self.record.size)
            elif field == LINE_FIELD:
                out = write_number(out, self.lines + self.entry.number + 1)
            elif field in (START_FIELD, COUNT_FIELD):
                out = write_number(out, span.start - self.record_start)
            elif field == END_FIELD:
                out = write_number(out, span.end - self.record_start)
            elif field == PATTERN_FIELD:
                out = self.write_named(out, self.patterns, pattern)
            elif field == LABEL_FIELD:
                out = self.write_named(out, self.labels, pattern)
            elif field == DISTANCE_FIELD:
                out = write_number(out, span.distance)
            elif field == STRAND_FIELD:
                out[0] = ord("-") if span.reverse else ord("+")
                out += 1
            else:
                out = self.write_excerpt(out, span, field == MATCH_FIELD)
        block.size = write_string(out, self.punctuation, self.fields.size) - block.data
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_excerpt(self, out: pointer[u8], span: pointer[cython.const[Span]], match: cython.bint) -> pointer[u8]:
        """The match, or the line in which it starts."""
        text = text_of(self.entry)
        if match and self.hex:
            return write_hex_cell(out, text + (span.start - self.entry.offset), span.end - span.start)
        if match:
            return self.write_cell(out, text + (span.start - self.entry.offset), span.end - span.start)
        size: Size = next_byte(text, 0, self.entry.size, NEWLINE)
        return self.write_cell(out, text, size - (size > 0 and text[size - 1] == RETURN))

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_named(self, out: pointer[u8], strings: Strings, index: Size) -> pointer[u8]:
        bounds = strings.bounds + index
        return self.write_cell(out, strings.data + bounds[0], bounds[1] - bounds[0])

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_cell(self, out: pointer[u8], text: Bytes, size: Size) -> pointer[u8]:
        return write_json_cell(out, text, size) if self.json else write_tsv_cell(out, text, size)

    @cfunc
    @nogil
    @exceptval(-1)
    def set_cell(self, cell: Block, text: Bytes, size: Size) -> cython.int:
        cell.size = 0
        cell.reserve(MOST_GROWTH * size)
        cell.size = self.write_cell(cell.data, text, size) - cell.data
        return 0
