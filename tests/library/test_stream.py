import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cut, options, searches, streamed

from hayrake import Matcher
from hayrake.options import KINDS, WORD_RULES


@given(search=searches(), options=options)
def test_every_cut(search, options):
    patterns, haystack = search
    matcher, expected = Matcher(patterns, **options), oracle.find_all(patterns, haystack, **options)
    for place in range(len(haystack) + 1):
        assert streamed(matcher, [haystack[:place], haystack[:0], haystack[place:]]) == expected
    assert streamed(matcher, cut(haystack, 1)) == expected


@given(search=searches(), options=options, seed=st.integers())
def test_large_chunks_among_small_ones(search, options, seed):
    patterns, haystack = search
    haystack *= 30_000 // (len(haystack) + 1)
    rng, matcher = random.Random(seed), Matcher(patterns, **options)
    cuts = itertools.accumulate(rng.choices([1, 2, 50, 4097, 5000, 9001], k=12), initial=0)
    chunks = [haystack[start:end] for start, end in itertools.pairwise([*cuts, None])]
    assert streamed(matcher, chunks) == matcher.find_all(haystack).tolist()


def certain_matches(patterns, text, **options):
    """The matches that come first however the text goes on: not at all, or with the rest of a pattern, or a word."""
    endings = {
        pattern[place:] + more for pattern in patterns for place in range(len(pattern) + 1) for more in ("", "z")
    }
    futures = [oracle.find_all(patterns, text + ending, **options) for ending in endings | {".z"}]
    return [step[0] for step in itertools.takewhile(lambda step: len(set(step)) == 1, zip(*futures, strict=False))]


@pytest.mark.parametrize("word_rule", [None, *WORD_RULES])
@pytest.mark.parametrize("kind", KINDS)
def test_feed_gives_each_match_as_soon_as_it_is_certain(kind, word_rule):
    rng = random.Random(f"{kind} {word_rule}")
    options = {"kind": kind} | ({"whole_words": True, "word_rule": word_rule} if word_rule else {})
    for _ in range(120):
        alphabet = rng.choice(["ab", "a b", "a.", "a海 ", "kK\u212a "])
        options["ignore_case"] = "k" in alphabet
        patterns = [
            "".join(rng.choices(alphabet, k=rng.randint(1, rng.choice([4, 4, 16])))) for _ in range(rng.randint(1, 4))
        ]
        text = "".join(rng.choices([*patterns, *alphabet], k=6))
        matcher, given = Matcher(patterns + rng.choice([[], ["#" * 600]]), **options), []
        stream, binary = matcher.stream(), matcher.stream()
        for size, character in enumerate(text, 1):
            given += (fresh := stream.feed(character))
            assert given == certain_matches(patterns, text[:size], **options), (patterns, text[:size])
            assert len(binary.feed(character.encode())) == len(fresh)


@pytest.mark.parametrize("kind", KINDS)
def test_a_large_chunk_is_as_prompt_as_a_small_one(kind):
    patterns, text = ["he", "she", "hers", "s h"], "ushers he " * 2
    for size in range(len(text)):
        expected = certain_matches(patterns, "she" + "é" * 9000 + text[:size], kind=kind)
        assert Matcher(patterns, kind=kind).stream().feed("she" + "é" * 9000 + text[:size]).tolist() == expected


def test_a_match_does_not_wait_for_a_longer_one():
    stream = Matcher(["he", "hers"]).stream()
    assert [stream.feed(chunk).tolist() for chunk in ("he", "r", "s")] == [[(0, 2, 0)], [], [(0, 4, 1)]]
    assert not stream.close()


def test_a_buffer_may_be_reused():
    stream, buffer = Matcher(["needle"]).stream(), bytearray(b"." * 9000 + b"nee")
    assert not stream.feed(buffer)
    buffer[:] = b"dle"
    assert stream.feed(memoryview(buffer)).tolist() == [(9000, 9006, 0)]


def test_offsets_pass_4_gib():
    stream, zeros = Matcher(["needle"]).stream(), bytes(1 << 20)
    assert not any(stream.feed(zeros) for _ in range(4097))
    assert stream.feed(b"needle").tolist() == [(4097 << 20, (4097 << 20) + 6, 0)]


def test_a_refused_chunk_leaves_the_stream_as_it_was():
    stream = Matcher(["needle"]).stream()
    stream.feed("nee")
    for chunk, message in [(b"dle", "began with str"), (None, "not NoneType"), (["dle"], "not list")]:
        with pytest.raises(TypeError, match=message):
            stream.feed(chunk)
    assert stream.feed("dle").tolist() == [(0, 6, 0)]
    with pytest.raises(TypeError, match="patterns are bytes"):
        Matcher([b"a"]).stream().feed("a")


def test_a_closed_stream_takes_no_more():
    stream = Matcher(["a"], whole_words=True).stream()
    assert not stream.feed("a")
    assert repr(stream) == "<Stream of Matcher(['a'], whole_words=True)>"
    assert (stream.close().tolist(), stream.close().tolist()) == ([(0, 1, 0)], [])
    with pytest.raises(ValueError, match="closed"):
        stream.feed("a")


def test_threads_that_share_a_stream_take_turns():
    stream = Matcher(["ab"]).stream()
    with ThreadPoolExecutor(4) as pool:
        starts = [start for matches in pool.map(stream.feed, [b"ab" * 5000] * 40) for start in matches.starts]
    assert sorted(starts) == list(range(0, 400_000, 2))


@pytest.mark.parametrize("longest", [40, 600])
def test_nested_patterns_are_given_as_soon_as_they_are_certain(longest):
    patterns, stream_text = ["a" * length for length in range(1, 30)] + ["a" * longest + "b"], "a" * 35 + "c" + "a" * 25
    stream, given = Matcher(patterns).stream(), []
    for size in range(1, len(stream_text) + 1, 6):
        given += stream.feed(stream_text[max(size - 6, 0) : size])
        everything = oracle.find_all(patterns, stream_text[:size])
        run_start = stream_text.rfind("c", 0, size) + 1  # where the longest pattern may yet begin
        assert given == [match for match in everything if match[0] <= run_start]
