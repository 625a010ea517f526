import csv
import io
import json
import random
from pathlib import Path

import pytest

from hayrake import Matcher
from hayrake.cli.commands import MATCHING
from hayrake.options import KINDS, Options

OPTIONS = [
    {},
    {"ignore_case": True},
    {"whole_words": True, "word_rule": "indicator"},
    {"wildcard": "b"},
    {"max_mismatches": 1},
    {"max_edits": 1},
]
PATTERNS = ["aa", "aab", "ab a", "kaé", "baaab", "aa"]


def as_flags(options):
    return [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}") for name, value in options.items()]


def sample(seed, size=600):
    return "".join(random.Random(seed).choices("aaaaabb k\nAé\u212a-.", k=size)).encode()


def json_rows(result):
    return [json.loads(line) for line in result.out.splitlines()]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_the_rows_are_the_matches_of_the_library(hayrake, kind, options):
    text, matcher = sample(kind) + b" aab aa.b", Matcher(PATTERNS, kind=kind, **options)
    Path("text").write_bytes(text)
    expected = [
        {
            "line": text.count(b"\n", 0, match.start) + 1,
            "start": match.start,
            "end": match.end,
            "pattern": PATTERNS[match.pattern_id],
            "match": text[match.start : match.end].decode(),
            "text": text.split(b"\n")[text.count(b"\n", 0, match.start)].decode(),
            "distance": match.distance,
        }
        for match in matcher.find_all(text)
    ]
    assert expected
    counts = sorted(enumerate(matcher.count_by_pattern(text)), key=lambda pair: -pair[1])
    words = [*(f"-e{pattern}" for pattern in PATTERNS), *as_flags(options), f"--kind={kind}", "--format=jsonl", "text"]
    for split in ([], ["--piece-size=1", "-j1"], ["--piece-size=23", "-j2"]):
        for fields in (list(expected[0]), ["line", "start", "match"], ["start", "end"]):
            result = hayrake("find", *words, *split, "--fields", ",".join(fields))
            assert json_rows(result) == [{field: row[field] for field in fields} for row in expected]
        rows = json_rows(hayrake("count", *words, *split))
        assert rows == [{"count": count, "pattern": PATTERNS[index]} for index, count in counts if count]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("fields", ["start,end", "start,end,text"])
def test_a_stream_of_many_windows(hayrake, kind, fields):
    text = sample(2, 130_000)
    flags = ["--wildcard=?", f"--kind={kind}", f"--fields={fields}", "--piece-size=100"]
    rows = hayrake("find", "-e", "aa?b", "-e", "ab", *flags, stdin=text).rows[1:]
    matches = Matcher(["aa?b", "ab"], wildcard="?", kind=kind).find_all(text).tolist()
    assert [(int(row[0]), int(row[1])) for row in rows] == [match[:2] for match in matches]


def test_more_matches_than_one_result_holds(hayrake):
    Path("flood").write_bytes(b"a" * 60_000)
    rows = hayrake("find", "-ea", "-eaa", "-eaaa", "--fields=start,end", "-j2", "--piece-size=20K", "flood").rows[1:]
    assert rows == [
        [str(start), str(end)] for start in range(60_000) for end in range(start + 1, min(start + 4, 60_001))
    ]


def test_offsets_of_many_digits(hayrake):
    with open("sparse", "wb") as file:
        for offset in (9, 99_999_999, 100_000_007):
            file.seek(offset)
            file.write(b"x")
    rows = hayrake("find", "--fields=start,end", "x", "sparse").rows[1:]
    assert rows == [["9", "10"], ["99999999", "100000000"], ["100000007", "100000008"]]


def test_every_option_is_a_flag():
    assert {flag.name for flag in MATCHING} == set(vars(Options()))


@pytest.mark.parametrize(
    ("flags", "header"),
    [
        ([], "file start end pattern"),
        (["--max-edits=1"], "file start end pattern distance"),
        (["--dna", "--both-strands"], "file record start end pattern strand"),
    ],
)
def test_the_default_fields_follow_the_options(hayrake, flags, header):
    result = hayrake("find", "GATC", *flags)
    assert (result.rows, result.status) == ([header.split()], 1)


NASTY = bytes(set(range(256)) - {10}) + 'é日😀"\\'.encode() + b"\xed\xa0\x80\xe6\x97 needle"


def test_tsv_holds_any_bytes_and_loses_none(hayrake):
    Path("a\tb\n\udcff").write_bytes(NASTY)
    result = hayrake("find", "--fields=file,text", "needle", "a\tb\n\udcff")
    [_, row] = csv.reader(io.StringIO(result.out.decode()), delimiter="\t")
    assert [cell.encode().decode("unicode_escape").encode("latin-1") for cell in row] == [b"a\tb\n\xff", NASTY]
    assert "é日😀" in row[1]


def test_json_holds_any_bytes(hayrake):
    [row] = json_rows(hayrake("find", "--format=jsonl", "--fields=text,start", "needle", stdin=NASTY))
    assert row["text"].replace("\ufffd", "") == NASTY.decode(errors="ignore")


@pytest.mark.parametrize(
    ("line", "cell"),
    [('"x" y', r'\x22x" y'), ("=x", r"\x3Dx"), ("@SUM(x)", r"\x40SUM(x)"), ("-x", "-x"), ("+1 x", "+1 x")],
)
def test_a_cell_is_never_a_quotation_or_a_formula(hayrake, line, cell):
    assert hayrake("find", "--fields=text", "x", stdin=line.encode()).rows[1:] == [[cell]]


def test_count_adds_up_the_files(hayrake):
    Path("words.csv").write_text("word,kind\nhay,grass\nrake,tool\nabsent,none\n")
    Path("text").write_text("hayrake rake")
    result = hayrake("count", "-f", "words.csv", "--pattern-column=word", "--label-column=kind", "text", "text")
    assert result.rows == [["count", "pattern", "label"], ["4", "rake", "tool"], ["2", "hay", "grass"]]
    assert hayrake("count", "absent", "text") == (1, b"count\tpattern\n", "")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("find", "give a pattern"),
        ("find --regexp=", "a pattern is empty"),
        ("find x --fields=where", "there is no field 'where'"),
        ("find x --fields=end,end", "names 'end' twice"),
        ("find x --format=bed --fields=end", "has its own fields"),
        ("find x --format=xml", "--format must be one of tsv, jsonl, bed"),
        ("find A --dna --fields=line", "use record and match"),
        ("find x --threads=0", "--threads must be from 1"),
        ("find x --piece-size=big", "such as 65536"),
        ("find x --ship", "--ship needs --mpi"),
        ("find x --m", "could be any of"),
        ("find x --hex=1", "takes no value"),
        ("grep -E x", "not regular expressions"),
        ("grep x -A", "-A needs a value"),
        ("grep x -A-1", "must be zero or more"),
        ("grep -x --max-edits=1 word", "-x cannot go with --max-edits"),
        ("grep -f missing", "missing: No such file or directory"),
        ("compile x", "with -o"),
    ],
)
def test_a_slip_gets_a_message(hayrake, line, message):
    result = hayrake(*line.split())
    assert (result.status, result.out) == (2, b"")
    assert message in result.err
