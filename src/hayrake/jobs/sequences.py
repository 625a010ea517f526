"""FASTA and FASTQ inputs: as rows, for matches within records, or as one line for each record, for grep."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from codecs import BOM_UTF8
from itertools import islice, tee

from hayrake.jobs.line_rules import FIELD_BREAK
from hayrake.sources.files import as_file
from hayrake.sources.sequences import read_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hayrake.jobs.reader import Step
    from hayrake.jobs.searcher import Searcher


def row_steps(blocks: Iterator[bytes], name: str, searcher: Searcher, size: int) -> Iterator[Step]:
    """A long record is cut like any other text. Offsets run on from record to record."""
    origin = 0
    for records in read_records(as_file(blocks), name):
        for start in range(0, len(records.bases), size):
            stop = min(start + size, len(records.bases))
            first, past = bisect_right(records.offsets, start) - 1, bisect_left(records.offsets, stop)
            shown = max(start - searcher.before, 0)
            bases, offsets = records.bases[shown : stop + searcher.after], records.offsets[first : past + 1]
            yield "search_sequences", bases, shown, offsets, records.headers[first:past], start, stop, origin
        origin += len(records.bases)


def as_lines(blocks: Iterator[bytes], form: str, name: str) -> Iterator[bytes]:
    """Each record as one line, with its sequence unwrapped as the second field."""
    if form == "fasta":
        for records in read_records(as_file(blocks), name):
            fields = zip(records.headers, records, strict=True)
            yield b"".join([b">%b%b%b\n" % (header.encode(), FIELD_BREAK, bases) for header, (_, bases) in fields])
        return
    # The reader checks FASTQ but drops its qualities, so the four lines of each record come from a second copy.
    checked, copy = map(as_file, tee(blocks))
    for records in read_records(checked, name):
        lines = iter(b"".join(islice(copy, 4 * len(records))).removeprefix(BOM_UTF8).splitlines())
        yield b"\n".join(map(FIELD_BREAK.join, zip(lines, lines, lines, lines, strict=True))) + b"\n"
