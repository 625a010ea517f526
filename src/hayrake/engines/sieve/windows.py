"""Which few bytes of each key the heads should look for: those least likely to occur in the text.

The text is unknown when a matcher is built, so the keys stand in for it. What many keys have, such as a shared prefix
or a run of zeros, is taken to be common in the text too.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, highest_bit, load64, u16, u32, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.sieve.layout import MOST_SPREAD, ByteWeights
from cython.cimports.libc.math import ceil, log2f

# A guess at how often bytes occur, which decides while the keys are too few to tell. Others count 1.
USUAL_BYTES = {
    b" \0": 300,
    b"etaoinsr": 130,
    b"\nhldcum0": 60,
    b'fpgwyb.,-/"12\xff\xe3\xd0\xd1\x81\x82\x83': 30,
    b"vk3456789:=_<>()\t": 15,
    b"ABCDEFGHILMNOPRSTUWx';": 6,
}
usual = cython.declare(ByteWeights)
for byte in range(256):
    usual[byte] = 1
for members, weight in USUAL_BYTES.items():
    for byte in members:
        usual[byte] = weight

# Natural text repeats itself, so each further byte of a gram rules out less than the bytes' own frequencies suggest.
MOST_BITS_PER_BYTE = cython.declare(cython.double, 3.2)
SAMPLED_KEYS = cython.declare(Size, 8192)
# How much rarer, in bits, a later window must be. Keys that agree on an offset are cheaper to search for.
LEAST_GAIN = cython.declare(cython.float, 2)


@cython.final
@cython.cclass
class Alphabet:
    """Each byte's expected `share` of the text and its logarithm, and the bits by which a byte narrows the search."""

    def __init__(self, dictionary: Dictionary) -> None:
        step: Size = 1 + dictionary.count // 2048
        total: cython.double = 0
        for index in range(dictionary.count // step):
            key: u32 = dictionary.order[index * step]
            for at in range(dictionary.bounds[key], min(dictionary.bounds[key + 1], dictionary.bounds[key] + 64)):
                self.shares[dictionary.text[at]] += 1
                total += 1
        repeats = leads = everything = cython.cast(cython.double, 0)
        for byte in range(256):
            repeats += self.shares[byte] * (self.shares[byte] - 1)
            leads += self.shares[byte] if byte >= 0xC2 else 0
            everything += self.shares[byte] + usual[byte] / 4
        for byte in range(256):
            self.shares[byte] = (self.shares[byte] + usual[byte] / 4) / everything
            self.weights[byte] = log2f(self.shares[byte])
        # The first byte of a UTF-8 sequence tells little.
        spread: cython.double = min(log2f((total * total + 1) / (repeats + 1)), MOST_BITS_PER_BYTE)
        self.entropy = max(spread * (1 - 0.6 * leads / total), 0.5)


@cython.final
@cython.cclass
class WindowChooser:
    """Scores the windows of some keys by their bytes, and by how many of the keys have each short gram in them."""

    def __init__(self, dictionary: Dictionary, alphabet: Alphabet, keys: Block, window: Size, base: Size) -> None:
        self.dictionary, self.alphabet, self.window, self.base = dictionary, alphabet, window, base
        self.keys, self.count = cython.cast(pointer[u32], keys.data), keys.size // 4
        self.gram: Size = min(window, cython.cast(Size, ceil(12 / alphabet.entropy)))
        self.reach: Size = MOST_SPREAD if self.count > 1 else 1 << 16  # a lone window can go anywhere
        bits: cython.int = min(highest_bit(self.count) + 8, 16)
        self.counts, self.shift = zeros(2 << bits), 64 - bits
        counts = cython.cast(pointer[u16], self.counts.data)
        step: Size = 1 + self.count // SAMPLED_KEYS
        for index in range(self.count // step):
            key: u32 = self.keys[index * step]
            first: Size = dictionary.bounds[key] + base
            for at in range(first, min(dictionary.bounds[key + 1], first + self.reach + window) - self.gram + 1):
                slot = self.slot(dictionary.text + at)
                counts[slot] += counts[slot] < 65535

    def slot(self, text: Bytes) -> Size:
        return (load64(text) << 64 - 8 * self.gram) * cython.cast(u64, 0x9E3779B97F4A7C15) >> self.shift

    def best(self, key: u32, span: Size, gain: pointer[cython.float]) -> Size:
        """The offset from `base` of the rarest window with `span` bytes from there on, and its gain on the first."""
        text: Bytes = self.dictionary.text + self.dictionary.bounds[key] + self.base
        room: Size = self.dictionary.bounds[key + 1] - self.dictionary.bounds[key] - self.base - span
        counts, weights = cython.cast(pointer[u16], self.counts.data), cython.address(self.alphabet.weights[0])
        chosen: Size = 0
        score: cython.float = 0
        lowest: cython.float = -LEAST_GAIN
        for at in range(min(room, self.reach)):
            entering: cython.int = highest_bit(counts[self.slot(text + at + self.window - self.gram + 1)] + 1)
            leaving: cython.int = highest_bit(counts[self.slot(text + at)] + 1)
            score += weights[text[at + self.window]] - weights[text[at]] + (entering - leaving)
            if score < lowest - 0.01:  # more than rounding, so that like keys get like windows
                chosen, lowest = at + 1, score
        gain[0] = -lowest if chosen else 0
        return chosen

    def mean_gain(self, span: Size) -> cython.float:
        gain = cython.declare(cython.float)
        total: cython.float = 0
        step: Size = 1 + self.count // 256
        for index in range(self.count // step):
            self.best(self.keys[index * step], span, cython.address(gain))
            total += gain
        return total / (self.count // step)
