import io
import re
from collections import defaultdict
from types import MappingProxyType

import numpy as np
import oracle
import pytest
from hypothesis import given
from support import options, searches

from hayrake import Matcher
from hayrake.options import KINDS

LONG = 2000  # repeats that take a text from being patched to being spliced


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(5)


def replaced(haystack, matches, new):
    for start, end, pattern_id in reversed(matches):
        text = new[pattern_id]
        if text is not None:
            haystack = haystack[:start] + (text if isinstance(haystack, str) else text.encode()) + haystack[end:]
    return haystack


@given(search=searches(), options=options)
def test_every_form_of_new(search, options):
    patterns, haystack = search
    kind = options["kind"].replace("overlapping", "leftmost-longest")
    matches = oracle.find_all(patterns, haystack, **options | {"kind": kind})
    texts = [f"<é{index}>" * (index % 3) for index in range(len(patterns))]
    mapping = dict(zip(patterns[::2], texts, strict=False))
    forms = [
        ("海", ["海"] * len(patterns)),
        (texts, texts),
        (mapping, [mapping.get(pattern) for pattern in patterns]),
        (lambda match, text: texts[match.pattern_id] * (text == haystack[match.start : match.end]), texts),
    ]
    matcher = Matcher(patterns, **options)
    for new, by_id in forms:
        expected = replaced(haystack, matches, by_id)
        for tuned in (matcher, matcher._tuned(3, 2)):
            assert tuned.replace(haystack, new) == expected
            if isinstance(haystack, bytes):
                assert tuned.replace(bytearray(haystack), new) == tuned.replace(Trickle(haystack), new) == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("line", ["she sells hers; ", "é she 海 hers \udc80"])
def test_long_texts_agree_with_re(kind, line):
    text, new = line * 30_000, {"she": "\U0001f600", "hers": "", "sells": "\ud800"}
    matcher, expected = Matcher(new, kind=kind), re.sub("she|hers|sells", lambda found: new[found[0]], text)
    assert matcher.replace(text, new) == matcher.replace(text, lambda match, found: new[found]) == expected


def test_replacements_are_neither_searched_nor_interpreted():
    assert Matcher(["a", "b"]).replace("ab", ["b", r"a\1\g<0>"]) == r"ba\1\g<0>"


def test_a_result_that_loses_its_wide_characters_equals_a_plain_str():
    assert {Matcher(["海"]).replace("a海", "")} == {"a"}


def test_other_sequences_and_mappings():
    matcher = Matcher(["a", "b"])
    for new in (
        np.array(["1", "2"]),
        iter("12"),
        {"x": "1", "y": "2"}.values(),
        MappingProxyType({"a": "1", "b": "2"}),
    ):
        assert matcher.replace("ab", new) == "12"
    assert matcher.replace("ab", defaultdict(str, a="1")) == "1b"
    assert matcher.replace("ab", {}) == "ab"
    assert matcher.replace(b"ab", [bytearray(b"1"), memoryview(b"2")]) == b"12"


@pytest.mark.parametrize("repeats", [1, LONG])
def test_changes_to_new_between_calls_count(repeats):
    matcher = Matcher(["a", "b"])
    for new, key, value in [(["1", "2"], 0, "3"), ({"a": "1", "b": "2"}, "a", "3")]:
        assert matcher.replace("ab" * repeats, new) == "12" * repeats
        new[key] = value
        assert matcher.replace("ab" * repeats, new) == "32" * repeats
    new["c"] = "4"
    with pytest.raises(ValueError, match="'c'"):
        matcher.replace("ab" * repeats, new)


def test_a_function_may_use_the_matcher_and_may_raise():
    matcher = Matcher(["a"])
    assert matcher.replace("aba", lambda match, text: matcher.replace(text * 2, "c")) == "ccbcc"
    with pytest.raises(ZeroDivisionError):
        matcher.replace("a", lambda match, text: 1 / 0)


@pytest.mark.parametrize("haystack", ["ab", "é ab", "ab" * LONG], ids=len)
@pytest.mark.parametrize(
    ("new", "error", "message"),
    [
        (None, TypeError, "not NoneType"),
        (3, TypeError, "not int"),
        ({"1", "2"}, TypeError, "not set"),
        (b"1", TypeError, "must be str, not bytes"),
        (["1"], ValueError, "2 patterns, but 1 replacements"),
        (["1", None], TypeError, "replacement 1 .* not NoneType"),
        (["1", b"2"], TypeError, "replacement 1 is bytes"),
        ({"A": "1"}, ValueError, "not a pattern: 'A'"),
        ({"b": 2}, TypeError, "not int"),
        (lambda match, text: None, TypeError, "not None"),
        (lambda match, text: b"1", TypeError, "must be str, not bytes"),
    ],
)
def test_bad_replacements(haystack, new, error, message):
    matcher = Matcher(["a", "b"])
    for _ in range(2):
        with pytest.raises(error, match=message):
            matcher.replace(haystack, new)
