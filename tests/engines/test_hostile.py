"""Input that would make a filter quadratic. These would not finish if the search were not linear."""

import oracle
import pytest
from support import check_calls

from hayrake import Matcher
from hayrake.options import KINDS

NESTED = ["a" * length for length in range(1, 1001)]


def test_a_billion_occurrences_are_counted_without_visiting_them():
    size = 1_000_000
    matcher = Matcher(NESTED)
    assert matcher.count("a" * size) == sum(size - length + 1 for length in range(1, 1001))
    assert "guarded by aho-corasick" in matcher.explain()


@pytest.mark.parametrize(
    ("kind", "count"), [("leftmost-longest", 1000), ("leftmost-first", 10**6), ("earliest-end", 10**6)]
)
def test_nested_patterns_cost_nothing_for_the_other_kinds(kind, count):
    assert Matcher(NESTED, kind=kind).count("a" * 10**6) == count


def test_nested_patterns_that_all_fail_the_word_test():
    patterns = ["aa " * repeats + "a" for repeats in range(1000)]
    assert not Matcher(patterns, whole_words=True).contains("aa " * 300_000)


def test_find_iter_does_not_store_what_it_has_not_reached():
    matches = Matcher(NESTED).find_iter("a" * 10**7)
    assert [next(matches) for _ in range(1002)][-3:] == [(0, 1000, 999), (1, 2, 0), (1, 3, 1)]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_is_the_same_as_the_guard_comes_and_goes(kind, threads):
    patterns = ["ab" * repeats + "b" for repeats in range(1, 80)] + ["needle", "ba" * 150, "babb"]
    haystack = ("ab" * 15_000 + "b" + "hay, a needle, hay " * 4_000) * 2
    matcher = Matcher(patterns, kind=kind, threads=threads)
    check_calls(matcher, haystack, oracle.find_all(patterns, haystack, kind))
    assert "guarded by" in matcher.explain()


@pytest.mark.parametrize("place", [0, 1, 10_000, 19_998, 19_999])
def test_a_long_near_miss(place):
    pattern = "a" * place + "b" + "a" * (19_999 - place)
    assert Matcher([pattern]).find_all("a" * 10**6 + "b" + "a" * 10**6).tolist() == [
        (10**6 - place, 10**6 - place + 20_000, 0)
    ]


@pytest.mark.parametrize("kind", KINDS[1:])
@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 3, "ignore_case": True}])
def test_long_matches_end_to_end(kind, options):
    patterns, haystack = ["é" * 9_000, "éb", "bé"], "é" * 700_001 + "b" + "é" * 300_000
    expected = []
    position = 0
    while starts := [
        (at, at + len(pattern), n)
        for n, pattern in enumerate(patterns)
        if (at := haystack.find(pattern, position)) >= 0
    ]:
        expected.append(min(starts))
        position = expected[-1][1]
    check_calls(Matcher(patterns, kind=kind, **options), haystack, expected)
