"""Genomes, hex signatures and approximate matches, through each command."""

import gzip
import random
from pathlib import Path

import pytest

from hayrake import Matcher

FASTA = b">one first record\r\nTTGAA\r\nttcag\r\nGACCCT\r\n>empty\r\n>two\r\nGAA\r\n>three\r\nTTCGAATTC\r\n"
FASTQ = b"@r1 lane 1\nTTGAATTC\n+\nIIIIIIII\n@r2\nGGGGGGGG\n+\nGAATTCII\n"


def test_guides_on_a_wrapped_gzipped_genome_as_bed(hayrake):
    Path("guides.fa").write_text(">EcoRI site\nGRA\nTYC\n")
    Path("genome.fa.gz").write_bytes(gzip.compress(FASTA))
    result = hayrake("find", "--dna", "--max-mismatches=1", "-f", "guides.fa", "--format=bed", "genome.fa.gz")
    assert result.out == b"one\t2\t8\tEcoRI\t0\t+\none\t9\t15\tEcoRI\t1\t+\nthree\t3\t9\tEcoRI\t0\t+\n"


@pytest.mark.parametrize("kind", ["overlapping", "leftmost-longest", "earliest-end"])
@pytest.mark.parametrize("size", ["7", "500", "1M"])
def test_each_record_is_searched_alone(hayrake, kind, size):
    rng = random.Random(size)
    records = ["".join(rng.choices("ACGT", k=rng.choice([0, 3, 40, 900]))) for _ in range(20)]
    Path("in.fa").write_text("".join(f">r{index}\n{bases[:9]}\n{bases[9:]}\n" for index, bases in enumerate(records)))
    matcher = Matcher(["AAGCN", "GRT"], dna=True, both_strands=True, max_mismatches=1, kind=kind)
    words = ["-eAAGCN", "-eGRT", "--dna", "--both-strands", "--max-mismatches=1", "--kind", kind, "--piece-size", size]
    expected = [
        [f"r{index}", str(match.start), bases[match.start : match.end], str(match.distance), match.strand]
        for index, bases in enumerate(records)
        for match in matcher.find_all(bases)
    ]
    assert hayrake("find", *words, "--fields=record,start,match,distance,strand", "in.fa").rows[1:] == expected
    assert sum(int(row[0]) for row in hayrake("count", *words, "in.fa", "in.fa").rows[1:]) == 2 * len(expected)


def test_grep_selects_records(hayrake):
    both = b">one first record\nTTGAAttcagGACCCT\n>three\nTTCGAATTC\n"
    assert hayrake("grep", "--dna", "GAATTC", stdin=FASTA).out == both
    assert hayrake("grep", "--dna", "-c", "-v", "GAATTC", stdin=FASTA).out == b"2\n"
    assert hayrake("grep", "--dna", "-nx", "GAA", stdin=FASTA).out == b"3:>two\nGAA\n"
    assert hayrake("grep", "--dna", "GAATTC", stdin=FASTQ).out == FASTQ[: FASTQ.index(b"@r2")]
    assert hayrake("grep", "--dna", "-v", "GAATTC", stdin=FASTQ).out == FASTQ[FASTQ.index(b"@r2") :]
    assert hayrake("grep", "--dna", "GRATTC", stdin=b"ggattc\nccc\n").out == b"ggattc\n"


def test_replace_changes_only_sequences(hayrake):
    masked = hayrake("replace", "--dna", "GAATTC", "--with=NNNNNN", stdin=FASTA).out
    assert masked == b">one first record\nTTNNNNNNagGACCCT\n>empty\n\n>two\nGAA\n>three\nTTCNNNNNN\n"
    assert hayrake("replace", "--dna", "GAATTC", "--with=NNNNNN", stdin=FASTQ).out == FASTQ.replace(
        b"GAATTC", b"N" * 6, 1
    )
    assert "as long as its qualities" in hayrake("replace", "--dna", "GAATTC", "--with=N", stdin=FASTQ).err


@pytest.mark.parametrize("command", ["find", "count", "grep"])
def test_a_malformed_record_is_named(hayrake, command):
    Path("reads.fq").write_bytes(FASTQ[:-3])
    result = hayrake(command, "--dna", "GAATTC", "reads.fq")
    assert result.status == 2
    assert "reads.fq, line" in result.err


def test_hex_signatures_in_a_tree_at_raw_offsets(hayrake):
    Path("bin").mkdir()
    Path("bin/a.exe").write_bytes(b"\xff\xfe..MZ\n\0")
    Path("bin/b.gz").write_bytes(gzip.compress(b"MZ\x90\0" * 99))
    Path("signatures.tsv").write_text("name\thex\nPE\t4D 5A ?? 00\ngzip\t1f8b08\n")
    table = ["-f", "signatures.tsv", "--pattern-column=hex", "--label-column=name"]
    rows = hayrake("find", "-r", "--hex", *table, "--fields=file,start,label,match", "bin").rows
    assert rows[1:] == [["bin/a.exe", "4", "PE", "4D 5A 0A 00"], ["bin/b.gz", "0", "gzip", "1F 8B 08"]]
    assert hayrake("grep", "-rl", "--hex", "8B 08 00", "bin").out == b"bin/b.gz\n"
    assert hayrake("replace", "--hex", "4D 5A", "--with=90 90", "bin/a.exe").out == b"\xff\xfe..\x90\x90\n\0"


@pytest.mark.parametrize("options", [{"wildcard": "b"}, {"max_mismatches": 1}, {"max_edits": 1}], ids=str)
def test_no_match_of_grep_crosses_a_line(hayrake, options):
    lines = "".join(random.Random(3).choices("aacb \n", k=3000)).split("\n")
    Path("text").write_text("\n".join(lines) + "\n")
    matcher = Matcher(["abca", "bb"][: 1 + ("wildcard" in options)], kind="leftmost-longest", **options)
    [(name, value)] = options.items()
    words = [*(f"-e{pattern}" for pattern in matcher.patterns), f"--{name.replace('_', '-')}={value}", "text"]
    assert hayrake("grep", *words).out.decode().splitlines() == list(filter(matcher.contains, lines))
    parts = [line[start:end] for line in lines for start, end, _ in matcher.find_all(line)]
    assert hayrake("grep", "-o", "--piece-size=50", *words).out.decode().splitlines() == parts


def test_whole_lines_with_mismatches(hayrake):
    assert hayrake("grep", "-x", "--max-mismatches=1", "lamp", stdin=b"lump\nlam\nlamps\nlamp").out == b"lump\nlamp\n"
