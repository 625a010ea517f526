# build: per instruction set
"""`SeedFilter`: looks for all its pieces at once, as exact *seeds* in the sieve.

A piece of text is its own seed. A piece of DNA with IUPAC codes is spelled out in every way that it may appear.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i32, prefetch, store64
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.engine import Engine
from cython.cimports.hayrake.engines.layout import NO_KEY, Hit
from cython.cimports.hayrake.inexact.checker import Checker
from cython.cimports.hayrake.inexact.filter import Filter
from cython.cimports.hayrake.inexact.layout import MOST_SEED_ROWS, Owner, Piece, Seed
from cython.cimports.hayrake.inexact.templates import Templates

from hayrake.engines.named import make_engine

LEAD = cython.declare(Size, 6)  # hits between a prefetch and its use


@cython.final
@cython.cclass
class Speller:
    templates: Templates
    text: Block
    offsets: Block
    owners: Block
    piece: Piece
    seed: Seed

    def __init__(self, templates: Templates, pieces: Block) -> None:
        self.templates, self.text, self.offsets, self.owners = templates, zeros(0), zeros(8), zeros(0)
        for index in range(pieces.size // cython.sizeof(Piece)):
            self.piece = cython.cast(pointer[Piece], pieces.data)[index]
            row: Size = templates.bounds[self.piece.template] + self.piece.offset
            if templates.dna:
                self.spell(templates.masks + row, 0)
            else:
                self.add(templates.values + row, self.piece.rows)

    @cfunc
    def add(self, seed: Bytes, length: Size) -> cython.int:
        self.text.append(seed, length)
        store64(self.offsets.extend(8), self.text.size)
        owner = cython.cast(pointer[Owner], self.owners.extend(cython.sizeof(Owner)))
        owner.template, owner.offset = self.piece.template, self.piece.offset
        return 0

    @cfunc
    def spell(self, masks: Bytes, length: Size) -> cython.int:
        """Finish the seed, which has `length` bases so far, in every way that the piece's `masks` allow."""
        if length == self.piece.rows:
            return self.add(self.seed, length)
        for base in range(4):
            if not masks[length] >> base & 1:
                self.seed[length] = 1 << base
                self.spell(masks, length + 1)
        return 0


@cython.final
@cython.cclass
class SeedFilter(Filter):
    engine: Engine
    dictionary: Dictionary
    owners: pointer[Owner]
    dna: cython.bint
    outgrows_cache: cython.bint

    def __init__(self, templates: Templates, pieces: Block, tables: dict[str, Block]) -> None:
        if "seed owners" not in tables:
            speller = Speller(templates, pieces)
            tables.update({"seeds": speller.text, "seed offsets": speller.offsets, "seed owners": speller.owners})
        self.dictionary = Dictionary(Strings(tables["seeds"], tables["seed offsets"], False), tables)
        self.engine = make_engine("auto", self.dictionary)
        self.owners, self.dna = cython.cast(pointer[Owner], table(tables, "seed owners")), templates.dna
        self.outgrows_cache = self.dictionary.patterns.count > 30_000

    @cfunc
    @nogil
    @exceptval(-1)
    def run(self, checker: Checker, first: Size, stop: Size) -> cython.int:
        text: Bytes = checker.symbols.data + first
        size: Size = stop - first
        if self.dna:  # seeds have four letters, so any other counts as the first of its bases, which loses no match
            checker.spare.reserve(size + 2 * MOST_SEED_ROWS)
            for index in range((size + v.OCTETS - 1) // v.OCTETS):
                bases = v.o_load(text + index * v.OCTETS)
                v.o_store(checker.spare.data + index * v.OCTETS, bases & (v.o_splat(0) - bases))
            text = checker.spare.data
        checker.hits.reserve(size * cython.sizeof(Hit))
        hits = cython.cast(pointer[Hit], checker.hits.data)
        shorter, twin = self.dictionary.shorter, self.dictionary.twin
        count = self.engine.scan(text, size, size, hits, checker)
        for index in range(count):
            if self.outgrows_cache and index + 3 * LEAD < count:
                self.fetch_ahead(checker.templates, hits + index)
            key: i32 = hits[index].key
            while key != NO_KEY:
                seed: i32 = key
                while seed != NO_KEY:
                    owner = self.owners + seed
                    if checker.consider(owner.template, first + hits[index].start - cython.cast(Size, owner.offset)):
                        return True
                    seed = twin[seed] if twin else NO_KEY
                key = shorter[key] if shorter else NO_KEY
        return False

    @cfunc
    @inline
    @nogil
    @exceptval(check=False)
    def fetch_ahead(self, templates: Templates, hits: pointer[Hit]) -> cython.void:
        """Three loads lead from a seed to its template's rows. Start each for a later hit."""
        key: Size = hits[3 * LEAD].key
        prefetch(self.owners + key)
        prefetch(self.dictionary.twin + key if self.dictionary.twin else cython.NULL)
        prefetch(self.dictionary.shorter + key if self.dictionary.shorter else cython.NULL)
        prefetch(templates.bounds + self.owners[hits[2 * LEAD].key].template)
        row: Size = templates.bounds[self.owners[hits[LEAD].key].template]
        prefetch(templates.values + row)
        prefetch(templates.masks + row)

    def describe(self) -> list[str]:
        return [f"{self.dictionary.patterns.count:,} seeds by {self.engine.describe()}"]

    def memory(self) -> int:
        return self.engine.memory()
