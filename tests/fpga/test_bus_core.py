import random

import pytest
from fpga.cases import NEIGHBOURS, WILDCARD, occurrences, slid, stalls, text_around, word

from hayrake import Matcher
from hayrake.fpga import BusCore, simulate
from hayrake.fpga.circuits import bus
from hayrake.fpga.testbench import run_bus


def check(cases, share=1.0):
    """Search one case after another with no reset between. A read past a memory's end raises IndexError."""
    memories = [bus.with_text(BusCore().image([pattern], WILDCARD), text) for pattern, text in cases]
    before = [memory[1:] for memory in memories]
    run_bus(bus.BusCircuit(), memories, grants=stalls(1, share))
    for (pattern, text), memory in zip(cases, memories, strict=True):
        first = next((start for start, _, _ in occurrences([pattern], text)), None)
        assert bus.match_start(memory, len(pattern), len(text)) == first, (pattern, text)
    assert [memory[1:] for memory in memories] == before


@pytest.mark.parametrize("length", [1, 2, 5, 19, 20])
def test_every_alignment_up_to_the_last_byte(length):
    pattern = b"abcdefghijklmnopqrst"[:length]
    check([(pattern, text) for text in slid(pattern, 13, tails=(0, 1, 30))])


def test_texts_too_short_for_the_pattern():
    check([(pattern, pattern[:length]) for pattern in (b"a" * 20, b"abc???", b"???a") for length in range(21)])


def test_an_earlier_search_leaves_nothing_in_the_window():
    check([(b"ab", b"ab" * 30), (b"ab", b""), (b"ab", b"xxxa"), (b"ab", b"bxxx")])


@pytest.mark.parametrize("share", [1.0, 0.8, 0.4])
def test_random_searches_with_lost_grants(share):
    rng = random.Random(share)
    patterns = [word(rng, NEIGHBOURS + WILDCARD * 2, 1, 20) for _ in range(80)]
    check([(pattern, text_around(rng, [pattern], 120)) for pattern in patterns if pattern.strip(WILDCARD)], share)


def test_the_result_is_a_byte_address_wherever_the_text_lies():
    start = (1 << 30) - 3
    memory = dict(enumerate(BusCore().image([b"\x07"]))) | {bus.LENGTH_WORD: 3, bus.START_WORD: start}
    memory |= {start: 0, start + 1: 0, start + 2: 0x07070000}
    run_bus(bus.BusCircuit(), [memory])
    assert memory[bus.RESULT_WORD] == 4 * (start + 2) + 2


@pytest.mark.parametrize("size", [500, 1_000, 5_000, 10_000])
def test_one_word_a_clock_and_the_papers_twenty_over(size):
    # One byte, in the last word, has the furthest to go to reach the comparators.
    result = simulate(BusCore(), [b"x"], b"." * (size - 1) + b"x")
    assert result.matches == [(size - 1, size, 0)]
    assert result.cycles == size // 4 + 20


def test_it_stops_at_the_librarys_first_match():
    text = b"a needl, a needle, a needle" + b"." * 1000
    result = simulate(BusCore(), [b"needle"], text)
    assert result.matches == Matcher([b"needle"]).find_all(text).tolist()[:1]
    assert result.scanned == 17
    assert result.cycles < 30


def test_nul_may_be_named_as_the_wildcard():
    assert simulate(BusCore(), [b"a\0c"], b"xabc", wildcard=b"\0").matches == [(1, 4, 0)]
