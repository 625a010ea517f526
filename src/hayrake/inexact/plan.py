# build: per instruction set
"""`Plan`: how to cut each template into pieces, and which filter gets them. Costs are nanoseconds per symbol of text.

A piece costs what it takes to look for it, plus its chance of turning up times the cost of a check.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, pointer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.memory import Block, borrow, zeros
from cython.cimports.hayrake.base.types import Size, bit_count
from cython.cimports.hayrake.inexact.layout import (
    MOST_PIECE_ERRORS,
    MOST_REACH,
    MOST_SEED_ROWS,
    ByErrors,
    Chances,
    Piece,
)
from cython.cimports.hayrake.inexact.templates import Templates
from cython.cimports.libc.math import INFINITY, log2, pow, sqrt
from cython.cimports.libc.string import memset

# Measured on Zen 5. A lane has about 48 useful bits.
OPERATION_COST = cython.declare(cython.double, 0.1 / (6 * v.OCTETS))
PLANE_COST = cython.declare(cython.double, 0.6 / v.OCTETS)
SIEVE_COST = 0.02
DNA_SIEVE_COST = 0.12  # four letters give it no rare byte to look for
SEED_COST = cython.declare(cython.double, 4e-5)  # one more seed makes the sieve's filters a little fuller
HIT_COST = cython.declare(cython.double, 8.0)  # the sieve confirms a seed
# To look up each position, by the length of the k-mers: longer ones push the table out of each cache in turn.
KMER_COSTS = {4: 0.17, 6: 0.17, 8: 0.17, 9: 0.18, 10: 0.2, 11: 0.3, 12: 0.6, 13: 1.5}
KMER_COST = cython.declare(cython.double, 2e-7)  # to enter one in the table, spread over 100 MB of text
CANDIDATE_COST = cython.declare(cython.double, 4.0)  # to compare the text with a sketch
# In all, which bounds the memory. A seed takes about 40 bytes, and a k-mer 4, or 8 while the table is built.
MOST_SEEDS = cython.declare(cython.double, 16e6)
MOST_KMERS = cython.declare(cython.double, 128e6)
MOST_KMERS_OF_A_PIECE = cython.declare(cython.double, 4096)  # so that a few patterns never make a large table
TRIAL_TEMPLATES = 32
MOST_SHAPES = 4096
BASES_ALLOWED = bytes([bit_count(~mask & 15) for mask in range(256)])
MOST_WINDOWS = cython.declare(Size, 128)  # tried for one piece, so that long templates are planned quickly
PRIOR_WEIGHT = cython.declare(cython.double, 32)


def usual_share(symbol: int) -> float:
    """Of prose or of a program, whichever has more."""
    return 0.3 if symbol == 0 else 0.15 if symbol == 32 else 0.04 if 97 <= symbol <= 122 or symbol == 255 else 0.005


@cython.final
@cython.cclass
class Cut:
    """The pieces of one template, which are all seeds or all for the lanes."""

    pieces: Block
    seeded: cython.bint
    cost: cython.double

    def __init__(self) -> None:
        self.pieces = zeros(0)

    @cfunc
    def add_to(self, pieces: Block, template: Size) -> cython.int:
        for index in range(self.pieces.size // cython.sizeof(Piece)):
            cython.cast(pointer[Piece], self.pieces.data)[index].template = template
        return pieces.append(self.pieces.data, self.pieces.size)


@cython.final
@cython.cclass
class Plan:
    """Without `seeds`, all pieces go to the lanes. To `insist` is to use seeds wherever they are possible."""

    templates: Templates
    chances: Chances  # that a symbol of the text fits a row, by the row's value or, for DNA, its mask
    bits: Chances
    lane_pieces: Block
    seed_pieces: Block
    seeds: cython.bint
    insist: cython.bint
    kmer_length: Size  # of the table that gets the seeds, or 0 if the sieve does
    total: cython.double

    def __init__(self, templates: Templates, seeds: cython.bint, insist: cython.bint = False) -> None:
        self.templates, self.seeds, self.insist = templates, seeds, insist
        self.estimate_chances()
        if seeds and templates.dna:
            self.kmer_length = min([0, *KMER_COSTS], key=self.trial)
        self.place_all(1)

    def trial(self, kmer_length: Size) -> float:
        self.kmer_length = kmer_length
        self.place_all(self.templates.count // TRIAL_TEMPLATES + 1)
        return self.cost()

    @cfunc
    def place_all(self, stride: Size) -> cython.int:
        """Plan one template in every `stride`. DNA is planned once for each shape: how many bases each row allows."""
        self.lane_pieces, self.seed_pieces, self.total = zeros(0), zeros(0), 0
        by_shape: dict[bytes, Cut] = {}
        best, spare = Cut(), Cut()
        for sample in range((self.templates.count + stride - 1) // stride):
            template: Size = sample * stride
            shape = self.shape_of(template) if self.templates.dna else b""
            cut: Cut | None = by_shape.get(shape)
            if cut is None:
                cut = self.best_cut(template, best, spare)
                if shape and len(by_shape) < MOST_SHAPES:
                    by_shape[shape], best, spare = cut, Cut(), Cut()
            cut.add_to(self.seed_pieces if cut.seeded else self.lane_pieces, template)
            self.total += cut.cost * stride
            PyErr_CheckSignals()
        return 0

    @cfunc
    def shape_of(self, template: Size) -> bytes:
        masks, bounds = cython.cast(cython.p_const_char, self.templates.masks), self.templates.bounds
        return masks[bounds[template] : bounds[template + 1]].translate(BASES_ALLOWED)

    @cfunc
    def best_cut(self, template: Size, best: Cut, spare: Cut) -> Cut:
        """Return one of the two, filled in."""
        best.cost = INFINITY
        for seeded in range(self.seeds, -1, -1):
            most: Size = min(self.templates.distance, MOST_PIECE_ERRORS if self.kmer_length or not seeded else 0)
            for errors in range(most + 1):
                spare.seeded, spare.cost = seeded, self.cut(template, errors, seeded, best.cost, spare.pieces)
                if spare.cost < best.cost:
                    best, spare = spare, best
            if self.insist and best.cost < INFINITY:
                break
        return best

    @cfunc
    def estimate_chances(self) -> cython.int:
        """Patterns look like the text that they are sought in. Neighbours go together, so each says a little less."""
        counts = cython.declare(Chances)
        memset(counts, 0, cython.sizeof(Chances))
        for row in range(self.templates.total):
            counts[self.templates.values[row]] += self.templates.masks[row] != 0
        for index in range(256):
            share = (counts[index] + PRIOR_WEIGHT * usual_share(index)) / (self.templates.total + PRIOR_WEIGHT)
            self.chances[index] = max(bit_count(~index & 15), 1) / 4.0 if self.templates.dna else pow(share, 0.85)
            self.bits[index] = -log2(self.chances[index])
        return 0

    @cfunc
    @exceptval(check=False)
    def chance(self, row: Size) -> cython.double:
        values, masks = self.templates.values, self.templates.masks
        if self.templates.dna or not masks[row]:
            return self.chances[masks[row]] if masks[row] else 1
        return sqrt(self.chances[values[row]]) if row and values[row - 1] == values[row] else self.chances[values[row]]

    @cfunc
    @exceptval(check=False)
    def information(self, row: Size) -> cython.double:
        mask = self.templates.masks[row]
        return self.bits[mask if self.templates.dna else self.templates.values[row]] if mask else 0

    @cfunc
    @exceptval(-1)
    def cut(self, template: Size, errors: Size, seeded: cython.bint, bound: cython.double, out: Block) -> cython.double:
        """Write the fewest pieces that need at most so many errors each. Give up once their cost passes `bound`."""
        first, stop = self.templates.bounds[template], self.templates.bounds[template + 1]
        lives: Size = self.templates.distance + 1
        count: Size = (lives + errors) // (errors + 1)
        out.size = 0
        pieces = cython.cast(pointer[Piece], out.extend(count * cython.sizeof(Piece)))
        left: cython.double = 0
        for row in range(first, stop):
            left += self.information(row)
        cost: cython.double = 0
        for index in range(count):
            # Each piece takes a share of the information that grows with its errors.
            own: Size = lives // (count - index)
            share: cython.double = left * (own + 1) / (lives + count - index)
            lives -= own
            end: Size = first
            while end < stop - lives and (end < first + own or not lives or share > self.information(end) / 2):
                share, left, end = share - self.information(end), left - self.information(end), end + 1
            pieces[index] = Piece(template, 0, 0, own - 1)
            if seeded and self.kmer_length:
                cost += self.choose_kmer(pieces + index, first, end)
            else:
                cost += self.choose_window(pieces + index, first, end, seeded, bound - cost)
            if cost >= bound:
                return INFINITY
            first = end
        return cost

    @cfunc
    @exceptval(check=False)
    def add_row(self, chances: pointer[cython.double], errors: Size, row: Size) -> cython.void:
        """`chances[e]` is that of the rows so far turning up with at most e errors."""
        chance = self.chance(row)
        # Even a row that allows anything may be deleted, which moves the rest.
        error: cython.double = 1 - chance + self.templates.edits * max(1 - chance, 0.75)
        for level in range(errors, 0, -1):
            chances[level] = chances[level] * chance + chances[level - 1] * error
        chances[0] *= chance

    @cfunc
    @exceptval(check=False)
    def allowance(self, in_all: cython.double, errors: Size) -> cython.double:
        """One piece's share of the spellings."""
        return max(1, in_all * (errors + 1) / (self.templates.distance + 1) / self.templates.count)

    @cfunc
    @exceptval(check=False)
    def choose_window(
        self, piece: pointer[Piece], first: Size, stop: Size, seeded: cython.bint, bound: cython.double
    ) -> cython.double:
        """Narrow the piece to the cheapest run of the rows from `first` to `stop`, for the sieve or the lanes."""
        errors: Size = piece.errors
        check: cython.double = self.check_cost(piece.template) + HIT_COST * seeded
        row_cost: cython.double = OPERATION_COST * (2 + errors * (1 + 3 * self.templates.edits))
        most_rows: Size = MOST_SEED_ROWS if seeded else MOST_REACH - errors
        most_seeds: cython.double = self.allowance(MOST_SEEDS, errors)
        chances = cython.declare(ByErrors)
        least: cython.double = bound
        tried: Size = 0
        for start in range(first, stop):
            if not self.templates.masks[start] and start + errors + 1 < stop:
                continue
            chances[0] = chances[1] = chances[2] = chances[3] = 1
            seeds: cython.double = 1
            for row in range(start, min(stop, start + most_rows)):
                self.add_row(chances, errors, row)
                seeds *= 4 * self.chance(row) if self.templates.dna else 1 if self.templates.masks[row] else INFINITY
                rows: Size = row + 1 - start
                search: cython.double = SEED_COST * seeds if seeded else row_cost * (rows + 3)
                if search >= least or (seeded and seeds > most_seeds):
                    break
                if rows > errors and search + chances[errors] * check < least:
                    least = search + chances[errors] * check
                    piece.offset, piece.rows = start - self.templates.bounds[piece.template], rows
            tried += 1
            if tried == MOST_WINDOWS:
                break
        return least if piece.rows else INFINITY

    @cfunc
    @exceptval(check=False)
    def choose_kmer(self, piece: pointer[Piece], first: Size, stop: Size) -> cython.double:
        """The same for the table of k-mers. A piece that is shorter than those enters it with every ending."""
        errors: Size = piece.errors
        rows: Size = min(stop - first, self.kmer_length)
        chances = cython.declare(ByErrors)
        least: cython.double = INFINITY
        for start in range(first, min(stop - rows + 1, first + MOST_WINDOWS)):
            chances[0] = chances[1] = chances[2] = chances[3] = 1
            for row in range(start, start + rows):
                self.add_row(chances, errors, row)
            if chances[errors] < least:
                least, piece.offset = chances[errors], start - self.templates.bounds[piece.template]
                piece.rows = min(stop - start, rows + errors * self.templates.edits)  # to make up for deletions
        kmers: cython.double = least * (1 << 2 * self.kmer_length)
        if kmers > min(self.allowance(MOST_KMERS, errors), MOST_KMERS_OF_A_PIECE):
            return INFINITY
        check: cython.double = self.sketch_chance(piece) * self.check_cost(piece.template)
        return KMER_COST * kmers + least * (CANDIDATE_COST + check)

    @cfunc
    @exceptval(check=False)
    def sketch_chance(self, piece: pointer[Piece]) -> cython.double:
        """Roughly, that text which has the piece by chance also passes for the rows beside it."""
        length: Size = self.templates.bounds[piece.template + 1] - self.templates.bounds[piece.template]
        rows: Size = min(length - piece.rows, self.templates.sketch_rows)
        errors: Size = self.templates.distance - piece.errors
        diagonals: Size = 1 + 2 * self.templates.distance * self.templates.edits
        chance: cython.double = pow(0.25, rows)
        for error in range(min(errors, rows)):
            chance *= 3.0 * diagonals * (rows - error) / (error + 1)
        return min(chance, 1) if errors < rows * 3 // 4 else 1

    @cfunc
    @exceptval(check=False)
    def check_cost(self, template: Size) -> cython.double:
        rows: Size = self.templates.bounds[template + 1] - self.templates.bounds[template]
        if not self.templates.edits or self.templates.prechecks:
            return 12 + 3 * self.templates.distance * self.templates.edits
        return 40 + 2.5 * (rows + 2 * self.templates.distance) * (rows // 64 + 1)

    def might_do_without_seeds(self) -> bool:
        return self.seed_pieces.size > 0 and self.templates.count * 8 * OPERATION_COST < self.cost()

    def cost(self) -> float:
        planes = min(5 if self.templates.dna else 40, 4 * self.lane_pieces.size // cython.sizeof(Piece))
        seeding = KMER_COSTS.get(self.kmer_length, DNA_SIEVE_COST if self.templates.dna else SIEVE_COST)
        return self.total + PLANE_COST * planes + (seeding if self.seed_pieces.size else 0)

    def tables(self) -> dict[str, Block]:
        length = {"k-mer length": borrow(bytes([self.kmer_length]))} if self.kmer_length else {}
        return {"lane pieces": self.lane_pieces, "seed pieces": self.seed_pieces, **length}
