import random

import pytest
from fpga.cases import NEIGHBOURS, WILDCARD, occurrences, slid, stalls, text_around, word

from hayrake import Matcher
from hayrake.fpga import StreamCore, make_core, simulate
from hayrake.fpga.testbench import run_scanner


def check(core, jobs, offered=1.0, accepted=1.0):
    """Reload the one circuit for each job, and send the job's texts back to back."""
    loads = [(core.image(patterns, WILDCARD), texts) for patterns, texts in jobs]
    frames = run_scanner(core.circuit(), loads, offers=stalls(1, offered), accepts=stalls(2, accepted))
    cases = [(patterns, text) for patterns, texts in jobs for text in texts]
    for (patterns, text), frame in zip(cases, frames, strict=True):
        expected = sorted((end, slot) for _, end, slot in occurrences(patterns, text))
        assert sorted(frame.hits) == expected, (patterns, text)


@pytest.mark.parametrize("width", [4, 7, 32, 64])
def test_every_alignment_up_to_the_last_byte(width):
    patterns = [b"x", b"abcdefghijklmnopqrst"]
    check(StreamCore(width), [([pattern], slid(pattern, width + 1)) for pattern in patterns])


@pytest.mark.parametrize("width", [4, 16])
def test_no_match_reaches_outside_its_frame(width):
    cut_in_two = [part for cut in range(width + 3) for part in (b"." * cut + b"ab", b"cd")]
    short = [b"a" * length for length in range(width + 8)]
    jobs = [([b"abcd"], cut_in_two), ([b"?????a"], short), ([b"a??"], short), ([b"a\0"], short), ([b"\0"], short)]
    check(StreamCore(width), jobs)


@pytest.mark.parametrize(
    ("core", "offered", "accepted"),
    [(StreamCore(4, 3), 0.6, 0.6), (StreamCore(5, 2, 1), 1.0, 0.2), (StreamCore(16, 2, 33), 0.4, 0.9)],
    ids=repr,
)
def test_random_searches_with_stalls_on_both_streams(core, offered, accepted):
    rng = random.Random(core.width)
    jobs = []
    for _ in range(8):
        count = rng.randint(1, core.slots)
        patterns = [word(rng, NEIGHBOURS + b"\0" + WILDCARD, 1, core.max_length) for _ in range(count)]
        jobs.append((patterns, [text_around(rng, patterns, 150) for _ in range(6)]))
    check(core, jobs, offered, accepted)


def test_a_new_pattern_reaches_every_lane_before_the_next_beat():
    check(StreamCore(64, max_length=1), [([letter], [letter * 64]) for letter in (b"a", b"b")])


def test_a_slow_sink_loses_nothing_of_a_flood():
    check(StreamCore(4), [([b"a"], [b"a" * 1000, *[b""] * 60])], accepted=0.2)


def test_a_flood_still_goes_at_a_beat_a_clock():
    empty, flood = (simulate(StreamCore(8), [b"aa"], b"a" * size) for size in (0, 8 * 201))
    assert len(flood.matches) == 8 * 201 - 1
    assert flood.cycles == empty.cycles + 200


def test_rows_come_in_the_librarys_order():
    patterns, text = [b"hers", b"he", b"she", b"he", b"ushers and their ushers"], b"ushers and their ushers"
    core = make_core("stream", width=4, patterns=patterns)
    assert simulate(core, patterns, text).matches == Matcher(patterns).find_all(text).tolist()


def test_no_patterns_means_no_matches():
    assert simulate(StreamCore(4), [], b"\0\0 any text").matches == []
