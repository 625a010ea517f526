"""`hayrake replace --dna` on FASTA and FASTQ: sequences change, across their line breaks, and names do not."""

from __future__ import annotations

from hayrake.jobs.line_rules import FIELD_BREAK
from hayrake.jobs.sequences import as_lines
from hayrake.sources.files import as_file
from hayrake.sources.sequences import read_records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hayrake.cli.replace import Rewriter
    from hayrake.matcher import Matcher


def any_record_matches(matcher: Matcher, blocks: Iterator[bytes], name: str) -> bool:
    return any(matcher.contains(bases) for records in read_records(as_file(blocks), name) for _, bases in records)


def rewrite_records(rewriter: Rewriter, blocks: Iterator[bytes], form: str, name: str) -> Iterator[bytes]:
    """Each sequence comes out on one line."""
    for lines in as_lines(blocks, form, name):
        records = [line.split(FIELD_BREAK) for line in lines.splitlines()]
        for fields in records:
            if rewriter.matcher.contains(fields[1]):
                fields[1] = b"".join(rewriter.splice([fields[1]]))
                if form == "fastq" and len(fields[1]) != len(fields[3]):
                    read = fields[0][1:].decode(errors="replace")
                    raise ValueError(f"{name}: the read {read!r} would no longer be as long as its qualities")
        yield b"".join([b"\n".join(fields) + b"\n" for fields in records])
