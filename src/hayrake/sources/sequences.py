"""FASTA and FASTQ files as batches of records, ready to be searched as rows."""

from __future__ import annotations

import io
import re
from array import array
from codecs import BOM_UTF8
from itertools import accumulate
from operator import attrgetter

import dnaio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# Enough bases for threads to share. A longer record makes a longer batch, as records are never split.
BATCH_SIZE = 4 << 20
MOST_RECORDS = 1 << 16
# Besides letters, alignments and translations mark gaps and stops.
SEQUENCE_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-.*"


class Records:
    """Record `i` is `bases[offsets[i] : offsets[i + 1]]`. Its name is its header up to the first space."""

    def __init__(self, headers: list[str], sequences: list[str]) -> None:
        self.headers = headers
        self.bases = "".join(sequences).encode("ascii", "replace")
        self.offsets = array("q", accumulate(map(len, sequences), initial=0))

    def name(self, index: int) -> str:
        return "".join(self.headers[index].split(None, 1)[:1])

    def __len__(self) -> int:
        return len(self.headers)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for index in range(len(self)):
            yield self.name(index), self.bases[self.offsets[index] : self.offsets[index + 1]]


def sequence_format(head: bytes) -> str | None:
    """The format of a file that begins so: "fasta", "fastq" or None."""
    return {b">": "fasta", b"@": "fastq"}.get(head.removeprefix(BOM_UTF8).lstrip()[:1])


def read_records(file: Any, name: str) -> Iterator[Records]:
    """The records of a binary file, which is then closed. A malformed one is a ValueError that begins with `name`."""
    file = file if hasattr(file, "peek") else io.BufferedReader(file)
    if file.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
        file.read(len(BOM_UTF8))
    try:
        yield from batches(fastq_entries(file) if sequence_format(file.peek(1)) == "fastq" else fasta_entries(file))
    except dnaio.FileFormatError as error:
        where = "" if error.line is None else f", line {error.line + 1}"
        raise ValueError(f"{name}{where}: malformed {error.format}: {' '.join(error.message.split())}") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def fasta_entries(file: Any) -> Iterator[tuple[str, str]]:
    # dnaio's own kind of record refuses a description that is not ASCII.
    reader: Any = dnaio.FastaReader(file, sequence_class=lambda *fields: fields[:2], _close_file=True)
    with reader:
        for header, sequence in reader:
            yield header, sequence.replace(" ", "").replace("\t", "")


def fastq_entries(file: Any) -> Iterator[tuple[str, str]]:
    if re.match(rb"[^\n]*\r[^\n]|(.*\n){2}\+[ \t]+\r?\n", file.peek(1)):  # dnaio would blame something else
        raise ValueError("malformed FASTQ: its lines must end in LF or CRLF, with no spaces before that")
    try:
        with dnaio.FastqReader(file, _close_file=True) as reader:
            yield from map(attrgetter("name", "sequence"), reader)
    except dnaio.FastqFormatError as error:
        if not re.search(r"final record was: '( |\\[nrt])+'$", error.message):  # blank lines that an editor left
            raise


def batches(entries: Iterable[tuple[str, str]]) -> Iterator[Records]:
    headers: list[str] = []
    sequences: list[str] = []
    size = 0
    for header, sequence in entries:
        headers.append(header)
        sequences.append(sequence)
        size += len(sequence)
        if size >= BATCH_SIZE or len(headers) == MOST_RECORDS:
            yield checked(headers, sequences)
            headers, sequences, size = [], [], 0
    if headers:
        yield checked(headers, sequences)


def checked(headers: list[str], sequences: list[str]) -> Records:
    """Anything else among the bases, such as the header of a file joined on without a newline, would shift offsets."""
    records = Records(headers, sequences)
    if not records.bases.isalpha() and records.bases.translate(None, SEQUENCE_BYTES):
        for index, sequence in enumerate(sequences):
            if rest := sequence.lstrip(SEQUENCE_BYTES.decode()):
                place = len(sequence) - len(rest) + 1
                raise ValueError(f"record {records.name(index)!r} has {rest[0]!r} in place of base {place:,}")
    return records
