"""Reading FASTA and FASTQ."""

import io

import pytest

from hayrake.sources import sequences
from hayrake.sources.sequences import read_records, sequence_format

FASTA = b">one first record\nACGT\nacgtN\n>empty\n>three\tthird\nGG\n"
FASTQ = b"@one first read\nACGTacgtN\n+\nIIIIIIIII\n@empty\n\n+\n\n@three\nGG\n+three\n@>\n"
RECORDS = [("one", b"ACGTacgtN"), ("empty", b""), ("three", b"GG")]


def read(data):
    return [record for batch in read_records(io.BytesIO(data), "in.seq") for record in batch]


@pytest.mark.parametrize("data", [FASTA, FASTQ])
@pytest.mark.parametrize(
    "save",
    [
        bytes,
        bytes.rstrip,
        lambda data: data + b"\n\r\n",
        lambda data: data + b"  \t\n",
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
    ],
    ids=["clean", "no last newline", "blank last lines", "spaces on the last line", "CRLF", "BOM"],
)
def test_records(data, save):
    assert sequence_format(save(data)) == ("fasta" if data is FASTA else "fastq")
    assert read(save(data)) == RECORDS


def test_fasta_as_people_type_it():
    assert read("\n> one 5′→3′\nACGT ac\tgt \n\nN\n>empty\n>three\rGG\r".encode()) == RECORDS


def test_an_empty_file_has_no_records():
    assert read(b"") == []
    assert sequence_format(b"") is sequence_format(b"ACGT") is None


def test_batches_hold_whole_records(monkeypatch):
    monkeypatch.setattr(sequences, "BATCH_SIZE", 5)
    batches = list(read_records(io.BytesIO(FASTA), "in.seq"))
    assert [(batch.bases, batch.offsets.tolist()) for batch in batches] == [(b"ACGTacgtN", [0, 9]), (b"GG", [0, 0, 2])]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"ACGT\n>one\nAC\n", "in.seq, line 1: malformed FASTA"),
        (b"@one\nACGT\n+\nIIII\n@two\nACGT\n+\nIII\n", "in.seq, line 8: malformed FASTQ"),
        (b"@one\nACGT\n+\nIIII\n@two\nACGT\n", "in.seq, line 7: malformed FASTQ"),
        (FASTQ.replace(b"\n", b"\r"), "in.seq: malformed FASTQ: its lines must end in LF or CRLF"),
        (FASTQ.replace(b"\n", b" \n"), "in.seq: malformed FASTQ: .* with no spaces"),
        (b">one\nACGT>two\nAC\n", "in.seq: record 'one' has '>' in place of base 5"),
        (">one\nAC\n>two\nAÇ\n".encode(), "in.seq: record 'two' has 'Ç' in place of base 2"),
    ],
)
def test_malformed_records_are_named(data, message):
    with pytest.raises(ValueError, match=message):
        read(data)
