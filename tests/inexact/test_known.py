"""Known values, and what is refused."""

import pickle

import pytest

from hayrake import Matcher
from hayrake.options import CLASSICAL_ALGORITHMS

KNOWN = [
    (["lamp"], "a lamp, a lump", {"max_edits": 1}, [(2, 6, 0, 0, "+"), (10, 14, 0, 1, "+")]),
    (["lamp"], "clamp, lamps", {"max_edits": 1, "whole_words": True}, [(0, 5, 0, 1, "+"), (7, 12, 0, 1, "+")]),
    (["café"], "cafe CAFÈ", {"max_mismatches": 1, "ignore_case": True}, [(0, 4, 0, 1, "+"), (5, 9, 0, 1, "+")]),
    (["GRATYC"], "TTGAATTCAGGACCCT", {"dna": True, "max_mismatches": 1}, [(2, 8, 0, 0, "+"), (9, 15, 0, 1, "+")]),
    (["AAGC"], "TAAGCAGCTTA", {"dna": True, "both_strands": True}, [(1, 5, 0, 0, "+"), (6, 10, 0, 0, "-")]),
    (["GAATTC"], "gaattc", {"dna": True, "both_strands": True}, [(0, 6, 0, 0, "+"), (0, 6, 0, 0, "-")]),
    (["ANT", "ART", "AAT"], "ANT A-T", {"dna": True}, [(0, 3, 0, 0, "+")]),
    (["ACGU"], "ACGT acgu", {"dna": True}, [(0, 4, 0, 0, "+"), (5, 9, 0, 0, "+")]),
    (["a?c"], "a上c a\nc ac", {"wildcard": "?"}, [(0, 3, 0, 0, "+"), (4, 7, 0, 0, "+")]),
    (["a?c"], b"a\xe4\xb8\x8ac a\xffc", {"wildcard": "?"}, [(0, 5, 0, 0, "+"), (6, 9, 0, 0, "+")]),
    ([b"a?c"], b"a\xe4\xb8\x8ac a\xffc", {"wildcard": "?"}, [(6, 9, 0, 0, "+")]),
    (["Xx"], "x1 y1", {"wildcard": "x", "ignore_case": True}, [(0, 2, 0, 0, "+")]),
    (["??"], "abc", {"wildcard": "?"}, [(0, 2, 0, 0, "+"), (1, 3, 0, 0, "+")]),
    (["4D 5A ?? 00", "3f??"], b"MZ\x90\0?!", {"hex": True}, [(0, 4, 0, 0, "+"), (4, 6, 1, 0, "+")]),
    ([b" 4d5a\t90 "], b"MZ\x91", {"hex": True, "max_mismatches": 1}, [(0, 3, 0, 1, "+")]),
    ([], "abc", {"max_edits": 2, "wildcard": b"?"}, []),
    ([], "ACGT", {"dna": True, "both_strands": True}, []),
]


@pytest.mark.parametrize(("patterns", "haystack", "options", "expected"), KNOWN)
@pytest.mark.parametrize("algorithm", ["auto", "sieve"])
def test_known_values(patterns, haystack, options, expected, algorithm, tmp_path):
    matcher = Matcher(patterns, algorithm=algorithm, **options)
    matcher.save(tmp_path / "saved")
    for copy in (matcher, Matcher.load(tmp_path / "saved"), pickle.loads(pickle.dumps(matcher))):
        matches = copy.find_all(haystack)
        assert [(*m, d, s) for m, d, s in zip(matches, matches.distances, matches.strands, strict=True)] == expected
        assert list(copy.patterns) == patterns


def test_hex_reaches_every_byte_value():
    matcher = Matcher([f"{value:02X} ??" for value in range(256)], hex=True)
    assert matcher.find_all(bytes(range(256)) + b".").tolist() == [(value, value + 2, value) for value in range(256)]


def test_hex_cannot_search_a_str():
    with pytest.raises(TypeError, match="cannot search a str"):
        Matcher(["4D"], hex=True).find("M")


def test_replace_prefers_the_closer_match():
    assert Matcher(["colour", "color"], max_edits=1).replace("color, coluor, colr", ["UK", "US"]) == "US, US, US"


def test_every_algorithm_serves_plain_hex_and_dna(algorithm):
    assert Matcher(["4D5A"], hex=True, algorithm=algorithm).find_all(b".MZ").tolist() == [(1, 3, 0)]
    matches = Matcher(["CC", "AAGC"], dna=True, both_strands=True, algorithm=algorithm).find_all("TAAGCagcuuA")
    assert (matches.tolist(), matches.strands) == ([(1, 5, 1), (6, 10, 1)], "+-")


@pytest.mark.parametrize("classical", CLASSICAL_ALGORITHMS)
@pytest.mark.parametrize(
    ("pattern", "options", "feature"),
    [
        ("abc", {"wildcard": "?"}, "wildcard"),
        ("abc", {"max_edits": 1}, "max_edits"),
        ("abc", {"max_mismatches": 1}, "max_mismatches"),
        ("ACN", {"dna": True}, "IUPAC"),
        ("00 ??", {"hex": True}, "hex"),
    ],
)
def test_classical_algorithms_are_exact(classical, pattern, options, feature):
    with pytest.raises(ValueError, match=f"{classical}.* exact search only.*{feature}"):
        Matcher([pattern], algorithm=classical, **options)


@pytest.mark.parametrize(
    ("patterns", "options", "message"),
    [
        *[(["00", bad], {"hex": True}, r"pattern 1 \(.*\) is not hex") for bad in ("4", "4 D", "4G", "4?", "???", "é")],
        (["00", " "], {"hex": True}, "pattern 1 .* is empty"),
        (["ACGT", "ACXT"], {"dna": True}, r"pattern 1 \('ACXT'\) has 'X', which is not an IUPAC code"),
        (["AC GT"], {"dna": True}, "pattern 0 .* has ' '"),
        (["ACé"], {"dna": True}, "pattern 0 .* has 'é'"),
        (["abc", "上海"], {"max_edits": 2}, "pattern 1 .* max_edits must be below its length of 2"),
        (["00 11"], {"hex": True, "max_mismatches": 2}, "pattern 0 .* max_mismatches must be below its length of 2"),
        (["a" * 2000], {"max_edits": 1001}, "max_edits must be from 0 to 1,000"),
        (["a" * 20_000], {"max_edits": 501}, "pattern 0 .* is too long"),
        (["abc"], {"max_mismatches": -1}, "max_mismatches must be from 0"),
        (["abc"], {"max_mismatches": 1, "max_edits": 1}, "max_mismatches and max_edits cannot"),
        (["AC"], {"hex": True, "dna": True}, "hex and dna cannot"),
        (["AC"], {"hex": True, "wildcard": "?"}, "hex and wildcard cannot"),
        (["AC"], {"both_strands": True}, "both_strands needs dna"),
        (["AC"], {"dna": True, "wildcard": "N"}, "with dna, wildcard"),
        (["abc"], {"wildcard": "??"}, "wildcard must be one character"),
        (["abc"], {"wildcard": ""}, "wildcard must be one character"),
    ],
)
def test_refusals_name_the_cause(patterns, options, message):
    with pytest.raises(ValueError, match=message):
        Matcher(patterns, **options)


@pytest.mark.parametrize(("pattern", "wildcard"), [("a", 63), ("a", b"\xff"), (b"a", "é")])
def test_a_wildcard_of_the_wrong_type(pattern, wildcard):
    with pytest.raises(TypeError, match="wildcard must be"):
        Matcher([pattern], wildcard=wildcard)


@pytest.mark.parametrize("algorithm", ["auto", "sieve"])
@pytest.mark.parametrize("measure", ["max_mismatches", "max_edits"])
def test_dense_matches_are_found_in_steps(measure, algorithm):
    """Far more than one step may hold."""
    matcher = Matcher(["a" * length for length in range(2, 12)], algorithm=algorithm, **{measure: 1})
    size = 40_000
    assert matcher.count("a" * size) == sum(size - length + 1 for length in range(2, 12))
    assert matcher.count_by_pattern("a" * size) == [size - length + 1 for length in range(2, 12)]


def test_a_stream_reports_what_is_settled():
    stream = Matcher(["ab?d", "b", "ab?dxxxx"], wildcard="?").stream()
    assert [stream.feed(text).tolist() for text in ("b", "ab", "cd", "y")] == [
        [(0, 1, 1)],
        [],
        [],
        [(1, 5, 0), (2, 3, 1)],
    ]
    stream = Matcher(["lamp"], max_edits=1).stream()
    assert [stream.feed(text).tolist() for text in ("a lam", "p", " is lit")] == [[], [], [(2, 6, 0)]]
