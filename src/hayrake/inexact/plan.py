# build: per instruction set
"""`Plan`: how to cut each template into pieces, and which filter gets them. Costs are nanoseconds per symbol of text.

A piece costs what it takes to look for it, plus its chance of turning up times the cost of a check.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, pointer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.memory import Block, zeros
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
PLANE_COST = cython.declare(cython.double, 0.4 / v.OCTETS)
SIEVE_COST = 0.04
DNA_SIEVE_COST = 0.12  # four letters give it no rare byte to look for
SEED_COST = cython.declare(cython.double, 4e-5)  # one more seed makes the sieve's filters a little fuller
HIT_COST = cython.declare(cython.double, 8.0)  # the sieve confirms a seed
MOST_SPELLINGS = cython.declare(cython.double, 16e6)  # in all, which bounds the memory for seeds
MOST_WINDOWS = cython.declare(Size, 128)  # tried for one piece, so that long templates are planned quickly
PRIOR_WEIGHT = cython.declare(cython.double, 32)


def usual_share(symbol: int) -> float:
    """Of prose or of a program, whichever has more."""
    return 0.3 if symbol == 0 else 0.15 if symbol == 32 else 0.04 if 97 <= symbol <= 122 or symbol == 255 else 0.005


@cython.final
@cython.cclass
class Plan:
    """Without `seeds`, all pieces go to the lanes. To `insist` is to use seeds wherever they are possible."""

    templates: Templates
    chances: Chances  # that a symbol of the text fits a row, by the row's value or, for DNA, its mask
    bits: Chances
    lane_pieces: Block
    seed_pieces: Block
    total: cython.double

    def __init__(self, templates: Templates, seeds: cython.bint, insist: cython.bint = False) -> None:
        self.templates, self.lane_pieces, self.seed_pieces = templates, zeros(0), zeros(0)
        self.estimate_chances()
        best, trial = zeros(0), zeros(0)
        for template in range(templates.count):
            least: cython.double = INFINITY
            chosen = self.lane_pieces
            for seeded in range(seeds, -1, -1):
                most: Size = min(templates.distance, MOST_PIECE_ERRORS if templates.dna or not seeded else 0)
                for errors in range(most + 1):
                    cost = self.cut(template, errors, seeded, least, trial)
                    if cost < least:
                        least, best, trial, chosen = cost, trial, best, self.seed_pieces if seeded else self.lane_pieces
                if insist and least < INFINITY:
                    break
            chosen.append(best.data, best.size)
            self.total += least
            PyErr_CheckSignals()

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
            cost += self.choose_window(pieces + index, first, end, seeded, bound - cost)
            if cost >= bound:
                return INFINITY
            first = end
        return cost

    @cfunc
    @exceptval(check=False)
    def choose_window(
        self, piece: pointer[Piece], first: Size, stop: Size, seeded: cython.bint, bound: cython.double
    ) -> cython.double:
        """Narrow the piece to the cheapest run of the rows from `first` to `stop`."""
        errors: Size = piece.errors
        edits: cython.double = self.templates.edits
        check: cython.double = self.check_cost(piece.template) + HIT_COST * seeded
        row_cost: cython.double = OPERATION_COST * (2 + errors * (1 + 3 * edits))
        most_rows: Size = MOST_SEED_ROWS if seeded else MOST_REACH - errors
        most_seeds: cython.double = max(
            1, MOST_SPELLINGS * (errors + 1) / (self.templates.distance + 1) / self.templates.count
        )
        chances, seeds = cython.declare(ByErrors), cython.declare(ByErrors)  # with at most so many errors
        least: cython.double = bound
        tried: Size = 0
        for start in range(first, stop):
            if not self.templates.masks[start] and start + errors + 1 < stop:
                continue
            for level in range(errors + 1):
                chances[level] = seeds[level] = 1
            for row in range(start, min(stop, start + most_rows)):
                chance = self.chance(row)
                spellings: cython.double = 4 * chance if self.templates.dna else 1 if chance < 1 else INFINITY
                for level in range(errors, 0, -1):
                    chances[level] = chances[level] * chance + chances[level - 1] * (1 - chance) * (1 + edits)
                    seeds[level] = seeds[level] * spellings + seeds[level - 1] * (4 - spellings + 4 * edits)
                chances[0], seeds[0] = chances[0] * chance, seeds[0] * spellings
                rows: Size = row + 1 - start
                search: cython.double = SEED_COST * seeds[errors] if seeded else row_cost * (rows + 3)
                if search >= least or (seeded and seeds[errors] > most_seeds):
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
    def check_cost(self, template: Size) -> cython.double:
        rows: Size = self.templates.bounds[template + 1] - self.templates.bounds[template]
        if not self.templates.edits or self.templates.prechecks:
            return 12 + 3 * self.templates.distance * self.templates.edits
        return 40 + 2.5 * (rows + 2 * self.templates.distance) * (rows // 64 + 1)

    def might_do_without_seeds(self) -> bool:
        return self.seed_pieces.size > 0 and self.templates.count * 8 * OPERATION_COST < self.cost()

    def cost(self) -> float:
        planes = min(5 if self.templates.dna else 40, 4 * self.lane_pieces.size // cython.sizeof(Piece))
        sieve = DNA_SIEVE_COST if self.templates.dna else SIEVE_COST
        return self.total + PLANE_COST * planes + (sieve if self.seed_pieces.size else 0)

    def tables(self) -> dict[str, Block]:
        return {"lane pieces": self.lane_pieces, "seed pieces": self.seed_pieces}
