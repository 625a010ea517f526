"""Builds the heads and filters of each band. A band gets every head that might suit, and the text picks among them."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, load64, prefetch, u8, u32
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.sieve.grams import add_grams, add_offset, append_zeros, new_filter, new_offsets
from cython.cimports.hayrake.engines.sieve.heads import add_to_bucket, add_to_registers, head_cost
from cython.cimports.hayrake.engines.sieve.layout import BUCKETS, COMPARE, REGISTERS, SAMPLES, Band, Head, Shape
from cython.cimports.hayrake.engines.sieve.plan import best_samples, choose_bands, register_tables, sample_cost
from cython.cimports.hayrake.engines.sieve.windows import Alphabet, WindowChooser
from cython.cimports.libc.math import log2
from cython.cimports.libc.string import memcmp

# Up to this many keys, the vector heads can tell windows apart, so it pays to choose windows and buckets with care.
FEW = cython.declare(Size, 256)
# The mean gain in bits for which windows leave the front of their keys, which costs a look-up for each that passes.
WORTHWHILE_GAIN = cython.declare(cython.float, 3)


@cython.final
@cython.cclass
class BandBuilder:
    dictionary: Dictionary
    alphabet: Alphabet
    filters: Block
    members: Block
    offsets: Block  # of each member's window, from the band's base
    band: pointer[Band]
    count: Size
    gram: Size
    samples: Shape

    @cfunc
    def build(self) -> cython.int:
        band = self.band
        band.count = self.count = self.members.size // 4
        band.window = min(band.shortest, 8)
        # Eight bytes hash faster than sixteen, and will do unless the alphabet is small.
        enough: cython.bint = 8 * self.alphabet.entropy >= log2(self.count) + 8
        self.gram = band.window if enough else min(band.shortest, 16)
        self.samples = best_samples(self.count, band.shortest, self.alphabet.entropy)
        self.choose_windows()
        self.fill_filters()
        self.order_places()
        self.add_vector_heads()
        return 0

    @cfunc
    @exceptval(check=False)
    def window(self, index: Size) -> Bytes:
        key: u32 = cython.cast(pointer[u32], self.members.data)[index]
        return self.dictionary.text + self.dictionary.bounds[key] + self.band.base + self.offsets.data[index]

    @cfunc
    @exceptval(check=False)
    def window_in_turn(self, index: Size) -> Bytes:
        """Sorted keys lie all over memory, so fetch those to come."""
        prefetch(self.dictionary.bounds + cython.cast(pointer[u32], self.members.data)[min(index + 48, self.count)])
        prefetch(self.window(min(index + 24, self.count - 1)))
        return self.window(index)

    @cfunc
    def choose_windows(self) -> cython.int:
        band, keys = self.band, cython.cast(pointer[u32], self.members.data)
        self.offsets = zeros(self.count)
        band.base = self.shared_prefix(self.gram)
        if self.count <= FEW:  # the best window may straddle the end of the prefix
            band.base -= min(band.base, band.window - 1)
        sampled: Size = self.samples.gram + self.samples.stride - 1
        band.back = max(band.base + sampled - band.shortest, 0)
        span: Size = max(sampled - band.back, self.gram)
        chooser = WindowChooser(self.dictionary, self.alphabet, self.members, band.window, band.base)
        if self.count <= FEW and chooser.mean_gain(band.window) > chooser.mean_gain(span) + WORTHWHILE_GAIN:
            self.samples.stride = 1  # samples need room, and the rare windows leave none
            span = self.gram = band.window
        gain = cython.declare(cython.float)
        if self.count == 1:
            band.base += chooser.best(keys[0], span, cython.address(gain))
        if self.count == 1 or chooser.mean_gain(span) < WORTHWHILE_GAIN:
            return 0
        lowest: u8 = 255
        for index in range(self.count):
            self.offsets.data[index] = chooser.best(keys[index], span, cython.address(gain))
            lowest = min(lowest, self.offsets.data[index])
        band.base += lowest
        for index in range(self.count):
            self.offsets.data[index] -= lowest
            band.spread = max(band.spread, self.offsets.data[index])
        return 0

    @cfunc
    @exceptval(check=False)
    def shared_prefix(self, span: Size) -> Size:
        """How much to skip of what all the keys begin with. They are sorted, so the first and the last tell."""
        first, last = self.window(0), self.window(self.count - 1)
        length: Size = 0
        while self.count > 1 and length < self.band.shortest - span and first[length] == last[length]:
            length += 1
        return length

    @cfunc
    @exceptval(check=False)
    def add_head(self, kind: cython.int, size: cython.int, cost: cython.float) -> pointer[Head]:
        head = self.band.heads + self.band.head_count
        head.kind, head.size, head.cost = kind, size, cost
        self.band.head_count += not self.band.head_count or cost < self.band.heads[0].cost
        return head

    @cfunc
    def fill_filters(self) -> cython.int:
        band = self.band
        band.filter = new_filter(self.filters, self.count, self.gram)
        if band.spread:
            new_offsets(band, self.filters)
        self.add_head(SAMPLES, 1, sample_cost(self.count, self.gram, 1)).filter = band.filter
        stride: Size = self.samples.stride
        if stride > 1:
            sampled = self.add_head(SAMPLES, stride, sample_cost(self.count, self.samples.gram, stride))
            sampled.filter = new_filter(self.filters, self.count * stride, self.samples.gram)
        for index in range(self.count):
            window = self.window_in_turn(index)
            add_grams(cython.address(band.filter), self.filters.data, window, 1)
            if stride > 1:
                add_grams(cython.address(sampled.filter), self.filters.data, window - band.back, stride)
            if band.spread:
                add_offset(band, self.filters.data, window, self.offsets.data[index])
        return 0

    @cfunc
    def order_places(self) -> cython.int:
        """Put first the positions of the window at which the fewest bytes of the text would pass."""
        passing = []
        for place in range(self.band.window):
            seen = zeros(256)
            share: cython.double = 0
            for index in range(min(self.count, FEW)):
                byte: u8 = self.window(index)[place]
                share += 0 if seen.data[byte] else self.alphabet.shares[byte]
                seen.data[byte] = True
            # Neighbouring bytes depend on each other, so with nothing else to go by, take both ends first.
            passing.append((share if self.count <= FEW else min(place, self.band.window - 1 - place), place))
        passing.sort()
        for index in range(8):
            self.band.places[index] = passing[index % self.band.window][1]
            self.band.values[index] = self.window(0)[self.band.places[index]]
        return 0

    @cfunc
    def add_vector_heads(self) -> cython.int:
        band = self.band
        band.buckets = append_zeros(self.filters, 8 * 128)
        index: Size = 1
        while index < self.count and memcmp(self.window(index), self.window(0), band.window) == 0:
            index += 1
        if index == self.count:
            self.add_head(COMPARE, 1, head_cost(COMPARE, 1))
            self.add_head(COMPARE, 3, head_cost(COMPARE, 3))
        for size in range(2, band.window + 2, 2):
            if size > 2 or band.window <= 2:
                self.add_head(BUCKETS, size, head_cost(BUCKETS, size))
        if self.count <= FEW:
            self.fill_buckets_greedily()
        else:
            for index in range(self.count):
                window = self.window_in_turn(index)
                if not index or (load64(window) ^ load64(self.window(index - 1))) << 64 - 8 * band.window:
                    add_to_bucket(band, self.filters.data, window, window[0] >> 4 & 7)
        tables = register_tables(self.count)
        if tables and self.count > 8:
            band.registers = append_zeros(self.filters, 12 * 128)
            self.add_head(REGISTERS, tables, head_cost(REGISTERS, tables))
            for index in range(self.count):
                add_to_registers(band, self.filters.data, self.window(index))
        return 0

    @cfunc
    def fill_buckets_greedily(self) -> cython.int:
        """Put each window in the bucket where it adds least to the share of the text that passes."""
        seen_memory, share_memory = zeros(8 * 256), zeros(8 * 8 * 8)
        seen, shares = seen_memory.data, cython.cast(pointer[cython.double], share_memory.data)
        for index in range(self.count):
            window = self.window(index)
            best: cython.int = 0
            least: cython.double = 2
            for bucket in range(8):
                before = after = cython.cast(cython.double, 1)
                for place in range(self.band.window):
                    new: cython.bint = not seen[256 * place + window[place]] >> bucket & 1
                    before *= shares[8 * bucket + place]
                    after *= shares[8 * bucket + place] + new * self.alphabet.shares[window[place]]
                if after - before < least:
                    best, least = bucket, after - before
            for place in range(self.band.window):
                if not seen[256 * place + window[place]] >> best & 1:
                    seen[256 * place + window[place]] |= 1 << best
                    shares[8 * best + place] += self.alphabet.shares[window[place]]
            add_to_bucket(self.band, self.filters.data, window, best)
        return 0


def build_bands(dictionary: Dictionary) -> dict[str, Block]:
    builder = BandBuilder()
    builder.dictionary, builder.alphabet, builder.filters = dictionary, Alphabet(dictionary), zeros(0)
    edges = choose_bands(dictionary, builder.alphabet.entropy)
    bands = zeros(len(edges) * cython.sizeof(Band))
    for number in range(len(edges)):
        shortest: Size = edges[number]
        too_long: Size = edges[number + 1] if number + 1 < len(edges) else dictionary.longest + 1
        builder.members = zeros(4 * dictionary.count)
        members = cython.cast(pointer[u32], builder.members.data)
        count: Size = 0
        for index in range(dictionary.count):
            key: u32 = dictionary.order[index]
            members[count] = key
            count += shortest <= dictionary.bounds[key + 1] - dictionary.bounds[key] < too_long
        builder.members.size = 4 * count
        builder.band = cython.cast(pointer[Band], bands.data) + number
        builder.band.shortest = max(shortest, dictionary.shortest)
        builder.build()
    return {"bands": bands, "filters": builder.filters}
