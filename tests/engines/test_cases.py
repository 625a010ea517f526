"""One table of cases, run on every algorithm. They are modelled on faults reported against other libraries."""

import json
from pathlib import Path

import oracle
import pytest
from support import check_every_way

from hayrake import Matcher

CASES = [json.loads(line) for line in (Path(__file__).parent.parent / "cases.jsonl").read_text().splitlines()]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["note"] for case in CASES])


def expected_of(case, shift=0):
    return [(start + shift, end + shift, pattern) for start, end, pattern in case["expect"]]


@each_case
def test_the_oracle_agrees(case):
    assert oracle.find_all(case["patterns"], case["haystack"], **case["options"]) == expected_of(case)


@each_case
def test_case(case, algorithm):
    matcher = Matcher(case["patterns"], algorithm=algorithm, **case["options"])
    encoded = case["haystack"].encode()
    for chunk_size in (1, 2, 5):
        check_every_way(matcher, case["haystack"], expected_of(case), chunk_size)
        check_every_way(matcher, encoded, oracle.find_all(case["patterns"], encoded, **case["options"]), chunk_size)


@each_case
def test_case_slid_across_vectors_blocks_and_chunks(case, algorithm):
    matcher = Matcher(case["patterns"], algorithm=algorithm, threads=1, **case["options"])
    length = len(case["haystack"].encode())
    edges = [2048, 4096, 16384, 32768, 65536]
    for shift in [*range(130), *(edge - back for edge in edges for back in range(length + 2))]:
        haystack = "\n" * shift + case["haystack"] + "\n" * (shift % 3 * 400)
        assert matcher.find_all(haystack).tolist() == expected_of(case, shift), shift
