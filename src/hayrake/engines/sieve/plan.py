"""The cost model that picks the sieve's settings from the keys. Costs are nanoseconds per byte of text on Zen 5.

A window cannot be longer than the shortest key, so one short key would blunt the heads for all. The keys are therefore
split by length into *bands*, each with heads of its own, where that is worth another pass over the block.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.layout import Counts
from cython.cimports.hayrake.engines.sieve.heads import head_cost
from cython.cimports.hayrake.engines.sieve.layout import BUCKETS, COMPARE, MOST_STRIDE, REGISTERS, SAMPLES, Shape
from cython.cimports.libc.math import exp, exp2, pow
from cython.cimports.libc.string import memset

PROBE_COST = 0.5  # one listed position, looked up in a Bloom filter
WALK_COST = cython.declare(cython.double, 3.0)  # one start in the trie
MERGE_COST = cython.declare(cython.double, 0.01)  # one more band's starts, merged with the others
CLASS_SHARE = cython.declare(cython.double, 0.75)  # of a text's bytes, those that occur in some key at a given place
WORDY_SHARE = cython.declare(cython.double, 0.3)  # of its positions, those that begin something like a key
MOST_SAMPLED_GRAMS = cython.declare(Size, 2 << 20)  # more would make a filter that misses the caches
BAND_EDGES = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32)


@cfunc
@exceptval(check=False)
def chance(grams: cython.double, length: Size, entropy: cython.double) -> cython.double:
    """That a position of the text holds one of so many grams."""
    return 1 - exp(-grams * exp2(-entropy * length))


def sample_cost(count: Size, gram: Size, stride: Size) -> cython.float:
    misses: cython.double = 0.3 if count * stride > 400_000 else 0.03 if count * stride > 8192 else 0
    return (head_cost(SAMPLES, gram) + misses) / stride


def best_samples(count: Size, shortest: Size, entropy: cython.double) -> Shape:
    """Each key enters `stride` grams in a row, so that one probe per `stride` bytes of text must meet one of them."""
    best = cython.declare(Shape)
    best.gram, best.stride, best.cost = min(shortest, 8), 1, sample_cost(count, min(shortest, 8), 1)
    for gram in range(1, min(shortest, 16) + 1):
        stride: Size = min(shortest - gram + 1, MOST_STRIDE, MOST_SAMPLED_GRAMS // count)
        if stride > 1:
            cost: cython.double = (
                sample_cost(count, gram, stride) + (0.01 + 0.5 * chance(count * stride, gram, entropy)) * PROBE_COST
            )
            if cost < best.cost:
                best.gram, best.stride, best.cost = gram, stride, cost
    return best


@cfunc
@exceptval(check=False)
def register_cost(count: Size, tables: cython.int) -> cython.double:
    return head_cost(REGISTERS, tables) + pow(1 - exp(-count / 1024.0), tables) * PROBE_COST


def register_tables(count: Size) -> cython.int:
    """How many of the Bloom filters in registers to probe, or 0 if they would not help."""
    best: cython.int = 4
    for tables in range(8, 13, 4):
        best = tables if register_cost(count, tables) < register_cost(count, best) else best
    return best if register_cost(count, best) < 0.7 * head_cost(SAMPLES, 8) else 0


@cfunc
@exceptval(check=False)
def band_cost(count: Size, shortest: Size, entropy: cython.double) -> cython.double:
    window: Size = min(shortest, 8)
    per_place: cython.double = CLASS_SHARE * chance(count / 8.0, 1, entropy)
    passing: cython.double = min(8 * pow(per_place, window), pow(CLASS_SHARE, window))
    cost: cython.double = min(
        best_samples(count, shortest, entropy).cost, head_cost(BUCKETS, window) + passing * PROBE_COST
    )
    if register_tables(count):
        cost = min(
            cost,
            register_cost(count, register_tables(count))
            + WORDY_SHARE * chance(count, min(window, 6), entropy) * PROBE_COST,
        )
    if count == 1:
        cost = min(cost, head_cost(COMPARE, 3))
    return cost + MERGE_COST + WORDY_SHARE * chance(count, min(shortest, 16), entropy) * WALK_COST


def choose_bands(dictionary: Dictionary, entropy: cython.double) -> list[int]:
    """The length of the shortest key in each band, in rising order."""
    counts = cython.declare(Counts)
    memset(counts, 0, cython.sizeof(Counts))
    for index in range(dictionary.patterns.count):
        counts[min(dictionary.bounds[index + 1] - dictionary.bounds[index], 255)] += 1
    classes = [[0, 0] for _ in BAND_EDGES]  # the shortest length, and the number of keys
    for length in range(255, 0, -1):
        if counts[length]:
            entry = classes[sum([edge <= length for edge in BAND_EDGES]) - 1]
            entry[:] = length, entry[1] + counts[length]
    classes = [entry for entry in classes if entry[1]]
    cheapest: list[tuple[float, list[int]]] = [(0.0, [])]  # for the first so many classes
    for stop in range(1, len(classes) + 1):
        splits = []
        count: Size = 0
        for first in range(stop - 1, -1, -1):
            count += classes[first][1]
            cost, bands = cheapest[first]
            splits.append((cost + band_cost(count, classes[first][0], entropy), [*bands, classes[first][0]]))
        cheapest.append(min(splits))
    return cheapest[len(classes)][1]
