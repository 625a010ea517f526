"""Random searches against the oracle: small ones with every option, and large ones of many shapes."""

import ctypes
import mmap
import random

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import check_against_oracle, check_calls, options, searches

from hayrake import Matcher
from hayrake.options import KINDS

ONE_PASS_EACH = ("naive", "kmp", "boyer-moore", "horspool")


@given(search=searches(), options=options, chunk_size=st.integers(1, 40))
def test_small_searches(algorithm, search, options, chunk_size):
    check_against_oracle(*search, algorithm, chunk_size, **options)


def random_search(seed, most_patterns):
    """Patterns cut from the text, some of them spoiled, with a shared prefix or suffix or a few short ones mixed in."""
    rng = random.Random(seed)
    alphabet = rng.choice(
        [b"ab", b"ACGT", b"0123456789abcdef", b"etaoin shrdlu", bytes(range(256)), b"\0\0\0\0\0\0\1\xff"]
    )
    prefix, suffix = (bytes(rng.choices(alphabet, k=rng.choice([0, 0, 0, 9, 70, 300]))) for _ in range(2))
    text = bytes(rng.choices(alphabet, k=rng.choice([3_000, 40_000])))
    shortest = rng.choice([3, 5, 8, 12, 20, 40]) + (6 if len(set(alphabet)) < 4 else 0)
    patterns = []
    for _ in range(min(rng.choice([1, 2, 10, 60, 300, 1_500, 5_000]), most_patterns)):
        start = rng.randrange(len(text) - 200)
        middle = bytearray(text[start : start + shortest + rng.choice([0, 0, 1, 3, 10, 90])])
        if rng.random() < 0.4:
            middle[rng.randrange(len(middle))] = rng.choice(alphabet)
        patterns.append(prefix + middle + suffix)
    patterns += [rng.randbytes(rng.randint(1, 3)) for _ in range(rng.choice([0, 0, 3]))]
    planted = [pattern[: rng.choice([None, None, -1, -5])] for pattern in rng.choices(patterns, k=60)]
    return patterns, text + b"".join(planted) + text[:1000], rng.choice(KINDS)


@pytest.mark.parametrize("seed", range(60))
def test_large_searches(algorithm, seed):
    patterns, haystack, kind = random_search(seed, 60 if algorithm in ONE_PASS_EACH else 5_000)
    matcher = Matcher(patterns, kind=kind, algorithm=algorithm)
    check_calls(matcher, haystack, oracle.find_all(patterns, haystack, kind))


@pytest.mark.parametrize("ignore_case", [False, True])
def test_nothing_is_read_outside_the_haystack(algorithm, ignore_case):
    size = 20 * mmap.PAGESIZE
    memory = mmap.mmap(-1, size + 2 * mmap.PAGESIZE)
    memory[:] = b"needle in a haystack, " * (len(memory) // 22) + b"x" * (len(memory) % 22)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    for page in (address, address + mmap.PAGESIZE + size):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(page), mmap.PAGESIZE, 0) == 0
    readable = memoryview(memory)[mmap.PAGESIZE : mmap.PAGESIZE + size]
    for patterns in (["needle"], ["a", "hay", "haystack, needle in a haystack, needle"], ["stack, needle" * 70, "in"]):
        matcher = Matcher(patterns, algorithm=algorithm, ignore_case=ignore_case, whole_words=ignore_case)
        for length in [*range(140), *range(500, 700, 7), *range(32768, 34000, 61), *range(65536, 67000, 97), size]:
            for haystack in (readable[:length], readable[size - length :]):
                assert matcher.count(haystack) == matcher.count(bytes(haystack))
