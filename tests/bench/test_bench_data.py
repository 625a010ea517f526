"""Text with a chosen match ratio."""

import pytest

from hayrake import Matcher
from hayrake.bench import data

PATTERNS = data.generated_patterns(200)


@pytest.mark.parametrize("ratio", [0, 0.01, 0.32, 0.8, 1])
@pytest.mark.parametrize("own_matches", [False, True])
def test_the_ratio_is_met_whatever_the_text_had(ratio, own_matches):
    text = " ".join(PATTERNS * 60).encode() if own_matches else data.generated_text(200_000)
    matcher = Matcher(PATTERNS, kind="leftmost-longest")
    result = data.with_match_ratio(matcher, text, ratio)
    covered = {at for start, end, _ in Matcher(PATTERNS).find_all(result) for at in range(start, end)}
    assert len(result) == len(text)
    assert len(covered) / len(text) == pytest.approx(ratio, rel=0.1)
    assert data.match_ratio(matcher, result) == pytest.approx(len(covered) / len(text), abs=0.001)


@pytest.mark.parametrize(
    ("patterns", "options"),
    [(["4D 5A ?? 00 90"], {"hex": True}), (["Größe"], {"whole_words": True}), (["a?cdefg"], {"wildcard": "?"})],
)
def test_patterns_are_planted_as_the_options_read_them(patterns, options):
    matcher = Matcher(patterns, kind="leftmost-longest", **options)
    text = data.with_match_ratio(matcher, data.generated_text(50_000), 0.2)
    assert data.match_ratio(matcher, text) == pytest.approx(0.2, abs=0.02)


def test_a_pattern_that_cannot_be_scrambled_shows_in_the_measured_ratio():
    matcher = Matcher(["a"], kind="leftmost-longest")
    assert data.match_ratio(matcher, data.with_match_ratio(matcher, b"ab" * 100, 0)) == 0.5
