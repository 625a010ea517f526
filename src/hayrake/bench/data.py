"""Generated text and patterns, and text with a chosen match ratio. All of it is seeded, so runs can be compared."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from hayrake import Matcher

# About as often as they occur in English.
LETTERS = (
    b"e" * 26 + b"t" * 19 + b"a" * 17 + b"oi" * 15 + b"ns" * 14 + b"hr" * 13 + b"dl" * 8 + b"cumw" * 5 + b"fgyp" * 4
) + b"bbbvvkjxqz"
PATTERN_LENGTHS = range(8, 25)
SCRUBBINGS = 3


def generated_text(size: int) -> bytes:
    """Random letters and spaces."""
    rng, spell = random.Random(1), LETTERS.ljust(256)
    return b"".join(rng.randbytes(min(size - at, 1 << 20)).translate(spell) for at in range(0, size, 1 << 20))


def generated_patterns(count: int) -> list[str]:
    rng = random.Random(2)
    return [bytes(rng.choices(LETTERS, k=rng.choice(PATTERN_LENGTHS))).decode() for _ in range(count)]


def some_of(patterns: Sequence[Any], count: int) -> Sequence[Any]:
    return patterns if count == len(patterns) else random.Random(3).sample(patterns, count)


def match_ratio(matcher: Matcher, text: bytes) -> float:
    """The share of the text's bytes that lie in matches. The matcher's kind must not let them overlap."""
    matches = matcher.find_all(text)
    return (sum(matches.ends) - sum(matches.starts)) / len(text)


def with_match_ratio(matcher: Matcher, text: bytes, ratio: float) -> bytes:
    """As many bytes of the text, with its own matches scrambled, and patterns put in at random to make up `ratio`.

    Some patterns, such as a single letter, match however they are scrambled. So measure the result.
    """
    rng, size = random.Random(4), len(text)
    samples = [occurrence(pattern, matcher._options.hex) for pattern in matcher.patterns]
    if matcher.contains(text):
        scrambled = [bytes(rng.sample(sample, len(sample))) for sample in samples]
        for _ in range(SCRUBBINGS):
            text = matcher.replace(text, scrambled)
        text = text.ljust(size)[:size]
    left = match_ratio(matcher, text)
    if ratio <= left:
        return text
    share = (ratio - left) / (1 - left)
    edge = b" " if matcher._options.whole_words else b""
    result, used = bytearray(), 0.0
    while len(result) < size:
        for sample in rng.choices(samples, k=256):
            gap = min(max(len(sample) * (1 - share) / share - 2 * len(edge), 0) * rng.uniform(0, 2), size)
            result += text[int(used) : int(used + gap)] + edge + sample + edge
            used += gap
            if len(result) >= size:
                break
    return bytes(result[:size])


def occurrence(pattern: str | bytes, is_hex: bool) -> bytes:
    spelt = pattern.encode(errors="surrogatepass") if isinstance(pattern, str) else pattern
    return bytes.fromhex(spelt.decode().replace("?", "0")) if is_hex else spelt
