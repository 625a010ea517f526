# build: per instruction set
"""`Sieve`: runs a block of text through each band's head, merges the starts that survive, and walks them."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.system import now
from cython.cimports.hayrake.base.types import Bytes, Size, store64, u16, u64
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.engine import Engine, Workspace
from cython.cimports.hayrake.engines.layout import Hit
from cython.cimports.hayrake.engines.sieve.bands import build_bands
from cython.cimports.hayrake.engines.sieve.grams import keep, mark_starts, sample
from cython.cimports.hayrake.engines.sieve.guard import Guard
from cython.cimports.hayrake.engines.sieve.heads import run_vector_head
from cython.cimports.hayrake.engines.sieve.layout import BATCH, BLOCK, SAMPLES, Band, Experience, Head, Record, Scratch
from cython.cimports.hayrake.engines.sieve.plan import PROBE_COST
from cython.cimports.hayrake.engines.sieve.trie import Trie
from cython.cimports.hayrake.engines.sieve.trie_builder import build_trie
from cython.cimports.hayrake.simd.text import list_set_bits
from cython.cimports.libc.string import memset

HEAD_NAMES = ("compare", "buckets", "registers", "samples")
# The share of the time that goes to trying heads that did badly before, in case the text has changed.
CURIOSITY = cython.declare(cython.float, 0.003)


@cfunc
@nogil
@exceptval(check=False)
def learn(band: pointer[Band], record: pointer[Record], size: Size, probes: Size) -> cython.void:
    """Note what the chosen head has cost, and choose again.

    The other heads' estimates sink towards their best case, so that each gets another try.
    """
    record.size += size
    record.probes += probes
    if record.size < 1024:
        return
    weight: cython.float = record.size / cython.cast(cython.float, BLOCK)
    cost: cython.float = band.heads[record.choice].cost + record.probes * PROBE_COST / record.size
    record.estimates[record.choice] += min(0.5, 4 * weight) * (cost - record.estimates[record.choice])
    record.size = record.probes = 0
    for index in range(band.head_count):
        record.estimates[index] = max(record.estimates[index] - CURIOSITY * weight * cost, band.heads[index].cost)
    for index in range(band.head_count):
        if record.estimates[index] < record.estimates[record.choice]:
            record.choice = index


@cfunc
@nogil
@exceptval(check=False)
def fill_runs(firsts: pointer[u16], count: Size, stride: Size, out: pointer[u16]) -> Size:
    """List the `stride` positions from each of `firsts`."""
    for index in range(count):
        four: u64 = firsts[index] * cython.cast(u64, 0x0001000100010001) + cython.cast(u64, 0x0003000200010000)
        for at in range(0, stride, 4):
            store64(out + index * stride + at, four + at * cython.cast(u64, 0x0001000100010001))
    return count * stride


@cython.final
@cython.cclass
class Sieve(Engine):
    trie: Trie
    guard: Guard
    bands: pointer[Band]
    band_count: Size
    filters: Bytes

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        tables = dictionary.tables
        if "bands" not in tables:
            tables.update(build_bands(dictionary) | build_trie(dictionary))
        self.trie, self.guard = Trie(dictionary), Guard(dictionary)
        self.bands = cython.cast(pointer[Band], table(tables, "bands"))
        self.band_count = len(tables["bands"]) // cython.sizeof(Band)
        self.filters = cython.cast(Bytes, table(tables, "filters"))
        self.chunk_size = 2 * BLOCK

    @cfunc
    @nogil
    @exceptval(-1)
    def scan(self, text: Bytes, starts: Size, length: Size, hits: pointer[Hit], workspace: Workspace) -> Size:
        if not workspace.state.size:
            self.begin(cython.cast(pointer[Experience], workspace.state.extend(cython.sizeof(Experience))))
        experience = cython.cast(pointer[Experience], workspace.state.data)
        race = cython.address(experience.race)
        allowed: Size = self.guard.budget(race, starts)
        if allowed >= 0:
            workspace.scratch.reserve(cython.sizeof(Scratch))
            scratch = cython.cast(pointer[Scratch], workspace.scratch.data)
            scratch.lookahead = workspace.lookahead
            budget: Size = allowed
            began: cython.double = 0 if self.guard.automaton is None else now()
            found = self.sift(text, starts, hits, experience.records, scratch, cython.address(budget))
            self.guard.charge(race, starts, allowed - budget, began)
            if budget >= 0:
                return found
        return self.guard.scan(race, text, starts, length, hits, workspace)

    @cfunc
    @nogil
    @exceptval(check=False)
    def begin(self, experience: pointer[Experience]) -> cython.void:
        memset(experience, 0, cython.sizeof(Experience))
        for index in range(self.band_count):
            learn(self.bands + index, experience.records + index, 1024, 0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def sift(
        self,
        text: Bytes,
        starts: Size,
        hits: pointer[Hit],
        records: pointer[Record],
        scratch: pointer[Scratch],
        budget: pointer[Size],
    ) -> Size:
        """As `scan`, but the hits are worthless if it leaves the budget below zero."""
        found: Size = 0
        for block in range((starts + BLOCK - 1) // BLOCK):
            origin: Size = block * BLOCK
            count = self.find_starts(text + origin, min(starts - origin, BLOCK), records, scratch)
            for batch in range((count + BATCH - 1) // BATCH):
                firsts = scratch.survivors + batch * BATCH
                size: Size = min(count - batch * BATCH, BATCH)
                self.trie.walk(text + origin, firsts, size, scratch, budget)
                found += self.trie.report(text + origin, firsts, size, scratch, budget, hits + found, origin)
                if budget[0] < 0:
                    return 0
        return found

    @cfunc
    @nogil
    @exceptval(check=False)
    def find_starts(self, text: Bytes, size: Size, records: pointer[Record], scratch: pointer[Scratch]) -> Size:
        """List in `scratch.survivors` the positions below `size` where a key may start."""
        count: Size = 0
        if self.band_count == 1 and not self.bands.spread:
            count = self.find_windows(self.bands, records, text + self.bands.base, size, scratch)
        else:
            words: Size = (size + 63) // 64
            marks = cython.address(scratch.marks[0])
            marked: cython.bint = False
            for index in range(self.band_count):
                band = self.bands + index
                windows = self.find_windows(band, records + index, text + band.base, size + band.spread, scratch)
                if windows and not marked:
                    memset(marks, 0, 8 * (words + 1))
                    marked = True
                mark_starts(band, self.filters, text + band.base, scratch.survivors, windows, marks)
            count = list_set_bits(marks + 1, words if marked else 0, scratch.survivors)
        while count and scratch.survivors[count - 1] >= size:
            count -= 1
        return count

    @cfunc
    @nogil
    @exceptval(check=False)
    def find_windows(
        self, band: pointer[Band], record: pointer[Record], text: Bytes, size: Size, scratch: pointer[Scratch]
    ) -> Size:
        """List in `scratch.survivors` where one of the band's windows may be, by the head that has been doing best."""
        head: pointer[Head] = band.heads + record.choice
        count: Size
        if head.kind != SAMPLES:
            count = run_vector_head(band, head, self.filters, text, size, scratch)
        else:
            samples: Bytes = text - band.back if head.size > 1 else text
            count = sample(cython.address(head.filter), self.filters, samples, size, head.size, scratch)
            if head.size == 1:
                learn(band, record, size, 0)
                return count
            count = fill_runs(scratch.survivors, count, head.size, scratch.positions)
        learn(band, record, size, count)
        return keep(cython.address(band.filter), self.filters, text, count, scratch) if count else 0

    def describe(self) -> str:
        lines = [f"sieve, with a trie of {len(self.dictionary.tables['node keys']) // 4:,} slots"]
        for index in range(self.band_count):
            band = self.bands + index
            heads = [f"{HEAD_NAMES[band.heads[at].kind]}/{band.heads[at].size}" for at in range(band.head_count)]
            where = f"{band.base} to {band.base + band.spread}" if band.spread else f"{band.base}"
            lines.append(f"  {band.count:,} of {band.shortest}+ bytes: window at {where}; heads {' '.join(heads)}")
        if self.guard.automaton is not None:
            lines.append(f"  guarded by {self.guard.automaton.describe()}")
        return "\n".join(lines)

    def memory(self) -> int:
        return self.guard.memory()
