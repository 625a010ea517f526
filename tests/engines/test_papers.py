"""The papers' worked examples, and the parts of the classical algorithms that small random searches do not reach."""

import itertools
import random

import oracle
import pytest

from hayrake import Matcher
from hayrake.engines import aho_corasick, head_body


def check(patterns, haystack, algorithm):
    matcher = Matcher(patterns, algorithm=algorithm)
    assert matcher.find_all(haystack).tolist() == oracle.find_all(patterns, haystack)
    return matcher.explain()


def test_the_kmp_example_of_the_mpi_paper(algorithm):
    assert Matcher(["ABCDABD"], algorithm=algorithm).find_all("ABC ABCDAB ABCDABCDABDE").tolist() == [(15, 22, 0)]


def test_the_dictionary_of_the_mpi_paper(algorithm):
    matcher = Matcher(["her", "here", "the"], algorithm=algorithm)
    assert matcher.find_all("there").tolist() == [(0, 3, 2), (1, 4, 0), (1, 5, 1)]


def test_kmp_resumes_at_the_fifth_character_after_a_mismatch_at_the_tenth():
    explanation = check(["KYOKAKYOKU"], "KYOKAKYOKAKYOKU", "kmp")
    assert "borders: [0, 0, 0, 1, 0, 1, 2, 3, 4, 0]" in explanation


def test_the_boyer_moore_table_of_the_shared_memory_paper():
    assert "bad character: 'K' 1, 'Y' 3, 'O' 2, 'U' 0, others 5" in check(["KYOKU"], "KYOKAKYOKU", "boyer-moore")


def test_horspool_leaves_the_last_byte_out_of_its_table():
    assert "slides: 'K' 1, 'Y' 3, 'O' 2, 'U' 5, others 5" in check(["KYOKU"], "KYOKAKYOKU", "horspool")


def good_suffix_slide(pattern, failed):
    """By the definition: the least slide that agrees with what matched, and changes the character that did not."""
    return next(
        slide
        for slide in itertools.count(1)
        if all(at < slide or pattern[at - slide] == pattern[at] for at in range(failed + 1, len(pattern)))
        and (failed < slide or pattern[failed - slide] != pattern[failed])
    )


def test_good_suffix_slides_are_as_long_as_they_may_be():
    for length in range(1, 8):
        for pattern in map("".join, itertools.product("abc", repeat=length)):
            slides = [good_suffix_slide(pattern, failed) for failed in range(length)]
            assert f"good suffix: {slides}" in Matcher([pattern], algorithm="boyer-moore").explain(), pattern


def test_no_match_is_lost_where_threads_cut_the_text(algorithm):
    matcher = Matcher(["aaaaa"], algorithm=algorithm)
    assert {matcher._tuned(threads, 1000 // threads).count("a" * 1000) for threads in (1, 2, 4, 6, 8, 16)} == {996}


def test_rabin_karp_checks_equal_hashes():
    """These two Thue-Morse strings collide under every polynomial hash modulo 2**64."""
    one = bytes(97 + at.bit_count() % 2 for at in range(2048))
    other = one.translate(bytes.maketrans(b"ab", b"ba"))
    assert Matcher([one], algorithm="rabin-karp").count(other) == 0
    check([one, other], other + one, "rabin-karp")


def overlapping_search(seed):
    rng = random.Random(seed)
    alphabet = rng.choice([b"ab", b"ACGT", b"etaoin shrdlu", bytes(range(256))])
    text = bytes(rng.choices(alphabet, k=rng.choice([7, 2_000])))
    text = (text * 300)[:2_000]
    starts = rng.choices(range(1_900), k=400)
    patterns = [text[start : start + rng.randint(3, 40)] + rng.choice([b"", b"", b"a"]) for start in starts]
    return list(dict.fromkeys(patterns))[: 20 if text[:7] == text[7:14] else None], text * 5 + text[::-1] + text * 4


@pytest.mark.parametrize("row_bytes", [1_100, 4_000])
@pytest.mark.parametrize("seed", range(12))
def test_aho_corasick_with_mostly_sparse_states(monkeypatch, row_bytes, seed):
    monkeypatch.setattr(aho_corasick, "MOST_ROW_BYTES", row_bytes)
    patterns, haystack = overlapping_search(seed)
    assert " 0 sparse" not in check([*patterns, haystack[1:400]], haystack * 2, "aho-corasick")


@pytest.mark.parametrize("deepest", [1, 2, 5])
@pytest.mark.parametrize("seed", range(12))
def test_head_body_with_a_shallow_head(monkeypatch, deepest, seed):
    monkeypatch.setattr(head_body, "DEEPEST_HEAD", deepest)
    assert f"depth {deepest}," in check(*overlapping_search(seed), "head-body")


@pytest.mark.parametrize("width", [15, 16, 17, 32, 33, 64, 65, 256])
@pytest.mark.parametrize("stride", [1, 2, 4])
def test_head_body_branches_of_every_width(monkeypatch, width, stride):
    monkeypatch.setattr(head_body, "DEEPEST_HEAD", 1)
    patterns = [b"x" + bytes([255 - byte]) * stride for byte in range(width)]
    haystack = b"".join(b"x" + bytes([byte]) * size for byte in range(256) for size in (1, 3, 4))
    check(patterns, haystack, "head-body")
    check([b"x", *patterns], haystack, "head-body")


def test_a_pattern_longer_than_a_chunk(algorithm):
    pattern = random.Random(1).randbytes(200_000)
    haystack = pattern[:-1] + pattern + pattern[1:]
    assert Matcher([pattern], algorithm=algorithm).find_all(haystack).tolist() == [(199_999, 399_999, 0)]
