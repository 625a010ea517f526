"""Random searches against the oracle, through both filters and across every kind of boundary."""

import random
from array import array
from itertools import accumulate, pairwise

import inexact_oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ALPHABETS, STRAY_BYTES, check_every_way, options

from hayrake import Matcher
from hayrake.scan.source import in_rows

# For so few patterns "auto" picks the lanes, and "sieve" insists on seeds.
FILTERS = ["auto", "sieve"]
# The characters of the last text alphabet share one symbol.
TEXT = [(alphabet, alphabet) for alphabet in [*ALPHABETS, "aéũ\u01e9\u4e69"]]
DNA = [("AC", "AC"), ("ACGT", "ACGTacgtu"), ("ACGTacguNRYKMSWBDHV", "ACGTNnRY-é ")]


def in_full(matches):
    return [(*match, match.distance, match.strand) for match in matches]


def check(patterns, haystack, chunk_size, **options):
    expected = inexact_oracle.find_all(patterns, haystack, **options)
    for algorithm in FILTERS:
        matcher = Matcher(patterns, algorithm=algorithm, **options)
        assert in_full(matcher.find_all(haystack)) == expected
        check_every_way(matcher, haystack, [match[:3] for match in expected], chunk_size)
    return expected


def spoil(rng, pattern, letters, errors):
    spoiled = [character if character in letters else rng.choice(letters) for character in pattern]
    for _ in range(errors):
        at = rng.randrange(len(spoiled) + 1)
        spoiled[at : at + rng.randrange(2)] = rng.choices(letters, k=rng.randrange(2))
    return "".join(spoiled)


@st.composite
def searches(draw):
    """Patterns, the parts of a haystack, and options."""
    rng = random.Random(draw(st.integers(0, 1 << 32)))
    chosen = draw(options)
    if draw(st.booleans()):
        chosen |= {"dna": True, "both_strands": draw(st.booleans())}
    alphabet, letters = draw(st.sampled_from(DNA if "dna" in chosen else TEXT))
    if draw(st.booleans()):
        chosen["wildcard"], alphabet = "?", alphabet + "?"
    limit = draw(st.integers(0, 4))
    chosen[draw(st.sampled_from(["max_edits", "max_edits", "max_mismatches"]))] = limit
    longest = limit + draw(st.sampled_from([2, 6, 16]))
    patterns = draw(st.lists(st.text(alphabet, min_size=limit + 1, max_size=longest), min_size=1, max_size=4))
    parts = [
        spoil(rng, rng.choice(patterns), letters, rng.randrange(limit + 2))
        if rng.random() < 0.6
        else "".join(rng.choices(letters, k=rng.randrange(6)))
        for _ in range(draw(st.integers(0, 16)))
    ]
    form = draw(st.sampled_from(["str", "utf-8", "bytes"]))
    if form != "str":
        parts = [part.encode() + rng.choice([b""] * 12 + STRAY_BYTES) for part in parts]
    return [pattern.encode() for pattern in patterns] if form == "bytes" else patterns, parts or [b""], chosen


@pytest.mark.parametrize("seed", range(3))
@given(search=searches(), data=st.data())
def test_small_searches(seed, search, data):
    patterns, parts, options = search
    check(patterns, parts[0][:0].join(parts), data.draw(st.integers(1 + 3 * seed, 3 + 20 * seed)), **options)


@given(search=searches(), chunk_size=st.integers(1, 60), algorithm=st.sampled_from(FILTERS), rng=st.randoms())
def test_no_match_leaves_its_row(search, chunk_size, algorithm, rng):
    patterns, parts, options = search
    data = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    cuts = sorted([4, *(4 + rng.randint(0, len(data)) for _ in range(rng.randrange(8))), 4 + len(data)])
    data = b"ACaa" + data + b"aaCA"  # in no row
    matcher = Matcher(patterns, algorithm=algorithm, **options)._tuned(2, chunk_size)
    batches = matcher._batches([in_rows(data, array("q", cuts))])
    assert [match for batch in batches for match in in_full(batch)] == [
        (first + start, first + end, *rest)
        for first, stop in pairwise(cuts)
        for start, end, *rest in inexact_oracle.find_all(patterns, data[first:stop], **options)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_long_patterns_and_large_distances(seed):
    rng = random.Random(seed)
    letters = rng.choice(["ACGT", "ACGT", "etaoin shrdlu", "aéũ上海"])
    length = rng.choice([31, 33, 63, 64, 65, 100, 128, 129, 200])
    limit = rng.choice([1, 2, 3, 5, 9, 14])
    patterns = ["".join(rng.choices(letters + "?" * (seed % 2), k=length - extra)) for extra in (0, 7)]
    haystack = "".join(
        "".join(rng.choices(letters, k=rng.randrange(60))) + spoil(rng, rng.choice(patterns), letters, errors)
        for errors in (0, limit // 2, limit, limit + 3)
    )
    measure = "max_edits" if seed % 3 else "max_mismatches"
    assert check(patterns, haystack, 97, wildcard="?", dna=letters == "ACGT", **{measure: limit})


@pytest.mark.parametrize(
    "options", [{"max_edits": 1}, {"max_edits": 3}, {"max_mismatches": 2}, {"max_mismatches": 4}, {}]
)
@pytest.mark.parametrize("dna", [False, True])
def test_matches_are_found_at_every_offset_of_a_long_text(options, dna):
    """Copies of one stretch lie at every offset of a lane, a block and a chunk, among many patterns."""
    rng = random.Random(1)
    patterns = ["".join(rng.choices("ACGT" * 4 + "?", k=rng.randint(16, 26))) for _ in range(12)]
    errors = sum(options.values())
    stretch = "".join(spoil(rng, pattern, "ACGT", rng.randint(0, errors)) + "GG" for pattern in patterns)
    gaps = [40 + rng.randrange(64) for _ in range(400)]
    haystack = "".join("-" * gap + stretch for gap in gaps) + "-" * 40
    options = {"wildcard": "?", "dna": dna, "both_strands": dna, **options}
    once = inexact_oracle.find_all(patterns, "-" * 40 + stretch + "-" * 40, **options)
    origins = [end - len(stretch) - 40 for end in accumulate(gap + len(stretch) for gap in gaps)]
    expected = [(origin + start, origin + end, *rest) for origin in origins for start, end, *rest in once]
    assert len(once) >= 4
    for algorithm in FILTERS:
        assert in_full(Matcher(patterns, algorithm=algorithm, **options).find_all(haystack)) == expected


@pytest.mark.parametrize(
    ("length", "options"),
    [
        (20, {"max_mismatches": 3}),
        (12, {"max_mismatches": 2}),
        (45, {"max_mismatches": 9}),
        (16, {"max_edits": 1}),
        (24, {"max_edits": 2}),
        (23, {"max_edits": 3}),
        (40, {"max_edits": 5}),
        (60, {"max_edits": 8}),
    ],
)
def test_a_table_of_kmers_finds_what_each_pattern_finds_alone(length, options, tmp_path):
    """The oracle is too slow for so many. Alone, they go to the filters that the tests above compare with it."""
    rng = random.Random(length)
    patterns = ["".join(rng.choices("ACGT" * 30 + "NRY", k=length + rng.randrange(3))) for _ in range(1500)]
    patterns += patterns[:1] * 600  # more in one bucket than wait to be checked at a time
    errors = sum(options.values())
    haystack = "".join(spoil(rng, pattern, "ACGT", rng.randint(0, errors + 1)) for pattern in patterns[:400])
    haystack += "NNR-" + spoil(rng, patterns[7], "ACGT", 0)
    options = {"dna": True, "both_strands": True, **options}
    alone = {pattern: in_full(Matcher([pattern], **options).find_all(haystack)) for pattern in set(patterns)}
    expected = sorted(
        (
            (start, end, index, *rest)
            for index, pattern in enumerate(patterns)
            for start, end, _, *rest in alone[pattern]
        ),
        key=lambda match: (*match[:3], match[4]),
    )
    Matcher(patterns, **options).save(tmp_path / "saved")
    matcher = Matcher.load(tmp_path / "saved")
    assert "-mers" in matcher.explain() and len(expected) > 200
    assert in_full(matcher.find_all(haystack)) == expected
    check_every_way(matcher, haystack, [match[:3] for match in expected], 997)


def test_a_few_vague_patterns_make_a_small_table():
    rng = random.Random(1)
    patterns = ["".join(rng.choices("ACGTNNN", k=38)) for _ in range(10)]
    matcher = Matcher(patterns, dna=True, max_edits=7, algorithm="sieve")
    assert int(matcher.explain().split()[-2].replace(",", "")) < 30_000_000
