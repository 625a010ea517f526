"""Shared by the tests: random searches, and a check of every call against the oracle."""

import io
from collections import Counter

import oracle
from hypothesis import strategies as st

from hayrake import Matcher
from hayrake.options import KINDS, WORD_RULES

# Few letters make matches likely. Between them these have every width of UTF-8, folds that change the length, marks,
# scripts without spaces, and the punctuation that the word rules care about.
ALPHABETS = [
    "ab",
    "abAB ",
    "a.-_ 1",
    "kK\u212as\u017fS ",
    "éÉe\u0301 ßẞ",
    "σςΣȺⱥ.",
    "上海aกa か.",
    "a\0[{@`\U00010400\U00010428",
]
STRAY_BYTES = [b"\x80", b"\xc3", b"\xe2\x84", b"\xff", b"\xf0\x90"]

word_options = st.fixed_dictionaries(
    {
        "ignore_case": st.booleans(),
        "whole_words": st.booleans(),
        "word_rule": st.sampled_from(WORD_RULES),
        "extra_word_chars": st.sampled_from(["", "", ".", "@ "]),
    }
)
options = st.builds(lambda kind, rest: {"kind": kind, **rest}, st.sampled_from(KINDS), word_options)


@st.composite
def searches(draw):
    """Patterns and a haystack: both str, both bytes, or str patterns and bytes that may not be UTF-8."""
    alphabet = draw(st.sampled_from(ALPHABETS))
    patterns = draw(st.lists(st.text(alphabet, min_size=1, max_size=draw(st.sampled_from([3, 6, 30]))), max_size=12))
    parts = draw(st.lists(st.text(alphabet, max_size=8) | st.sampled_from(patterns or [""]), max_size=24))
    form = draw(st.sampled_from(["str", "utf-8", "bytes"]))
    if form == "str":
        return patterns, "".join(parts)
    haystack = b"".join(part.encode() + draw(st.sampled_from([b""] * 20 + STRAY_BYTES)) for part in parts)
    return patterns if form == "utf-8" else [pattern.encode() for pattern in patterns], haystack


def streamed(matcher, chunks):
    stream = matcher.stream()
    return [match for chunk in chunks for match in stream.feed(chunk).tolist()] + stream.close().tolist()


def cut(haystack, size):
    return [haystack[at : at + size] for at in range(0, len(haystack), size)]


def check_calls(matcher, haystack, expected):
    """Every way of asking agrees with `expected`."""
    assert matcher.find_all(haystack).tolist() == expected
    assert list(matcher.find_iter(haystack)) == expected
    assert matcher.find(haystack) == (expected[0] if expected else None)
    assert matcher.contains(haystack) is bool(expected)
    assert matcher.count(haystack) == len(expected)
    counts = Counter(match[2] for match in expected)
    assert matcher.count_by_pattern(haystack) == [counts[index] for index in range(len(matcher.patterns))]


def check_every_way(matcher, haystack, expected, chunk_size=3):
    """The same for the haystack whole, in small chunks on threads, as a stream and as a file."""
    check_calls(matcher, haystack, expected)
    check_calls(matcher._tuned(3, chunk_size), haystack, expected)
    assert streamed(matcher, cut(haystack, chunk_size)) == expected
    if isinstance(haystack, bytes):
        assert matcher.find_all(io.BytesIO(haystack)).tolist() == expected


def check_against_oracle(patterns, haystack, algorithm="auto", chunk_size=3, **options):
    matcher = Matcher(patterns, algorithm=algorithm, **options)
    check_every_way(matcher, haystack, oracle.find_all(patterns, haystack, **options), chunk_size)
