"""Compare the engines with the oracle on random cases.

    PYTHONPATH=tests python tests/fuzz/against_oracle.py FIRST COUNT

Each case is made from its number alone, so a failure can be run again by itself.
"""

import random
import sys

import oracle
from support import ALPHABETS, STRAY_BYTES, cut, streamed

from hayrake import Matcher
from hayrake.options import ALGORITHMS, KINDS, WORD_RULES


def make_case(rng):
    alphabet = rng.choice(ALPHABETS)

    def text(shortest, longest):
        return "".join(rng.choices(alphabet, k=rng.randint(shortest, longest)))

    shortest, extra, stem = (
        rng.choice([1, 1, 2, 4, 9, 20]),
        rng.choice([0, 2, 6, 40]),
        text(0, rng.choice([0, 0, 0, 12, 80])),
    )
    patterns = [stem + text(shortest, shortest + extra) for _ in range(rng.choice([1, 2, 3, 8, 8, 40]))]
    patterns += [rng.choice(patterns)[: rng.randint(1, 30)] for _ in range(rng.choice([0, 0, 3]))]
    parts = [
        rng.choice(patterns)[: rng.choice([None, None, -1])] + text(0, 4) for _ in range(rng.choice([1, 4, 12, 12, 60]))
    ]
    options = {
        "kind": rng.choice(KINDS),
        "ignore_case": rng.random() < 0.3,
        "whole_words": rng.random() < 0.3,
        "word_rule": rng.choice(WORD_RULES),
        "extra_word_chars": rng.choice(["", "", ".", "@ "]),
    }
    form = rng.randrange(3)
    if form == 0:
        return patterns, "".join(parts), options
    haystack = b"".join(part.encode() + rng.choice([b""] * 30 + STRAY_BYTES) for part in parts)
    return patterns if form == 1 else [pattern.encode() for pattern in patterns], haystack, options


def check(number):
    rng = random.Random(number)
    patterns, haystack, options = make_case(rng)
    algorithm = rng.choice(["auto"] * 6 + list(ALGORITHMS))
    expected = oracle.find_all(patterns, haystack, **options)
    matcher, size = Matcher(patterns, algorithm=algorithm, **options), rng.randint(1, 90)
    assert matcher.find_all(haystack).tolist() == expected, number
    assert matcher._tuned(1, size).count(haystack) == len(expected), number
    assert streamed(matcher, cut(haystack, size)) == expected, number


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for number in range(first, first + count):
        check(number)
    print(f"{count:,} cases agree")
