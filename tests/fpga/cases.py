"""Seeded cases for the cores, and the software that they must agree with."""

import random
import re

WILDCARD = b"?"
# Letters one bit apart, for every bit: a comparator that ignores any bit confuses two of them.
NEIGHBOURS = bytes([0x61, *(0x61 ^ 1 << bit for bit in range(8))])


def occurrences(patterns, text):
    """Every (start, end, pattern_id), in the library's order."""
    rows = []
    for pattern_id, pattern in enumerate(patterns):
        expression = b"(?s)(?=%s)" % b".".join(map(re.escape, pattern.split(WILDCARD)))
        rows += [(found.start(), found.start() + len(pattern), pattern_id) for found in re.finditer(expression, text)]
    return sorted(rows)


def word(rng, alphabet, shortest, longest):
    return bytes(rng.choices(alphabet, k=rng.randint(shortest, longest)))


def text_around(rng, patterns, longest):
    """Whole patterns, patterns with one bit wrong, halves of patterns and noise, cut off anywhere."""
    text = bytearray()
    while len(text) < longest:
        part = bytearray(rng.choice(patterns).replace(WILDCARD, rng.randbytes(1)))
        cut = rng.randrange(len(part))
        spoilt = part.copy()
        spoilt[cut] ^= 1 << rng.randrange(8)
        text += rng.choice([part, spoilt, spoilt, part[:cut], part[cut:], rng.randbytes(3), b"\0"])
    return bytes(text[: rng.randint(0, longest)])


def slid(pattern, offsets, tails=(0, 1)):
    """The pattern at every offset, at the very end and before a tail."""
    return [b"." * offset + pattern + b"." * tail for offset in range(offsets) for tail in tails]


def stalls(seed, share, clocks=200_000):
    """True in about `share` of the clocks, in runs. It ends, so that a hung core fails its test."""
    rng = random.Random(seed)
    while clocks > 0:
        run = rng.choice([1, 1, 1, 2, 3, 40])
        clocks -= run
        yield from [rng.random() < share] * run
