# build: per instruction set
"""`Aligner`: which substrings of a region to report for `max_edits`, by Myers' bit-vector algorithm.

One pass forward finds where substrings within the distance end. Then, closest first, a pass backward from each end
that is still free finds the longest substring that ends there.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Size, lowest_bit, u8, u32, u64
from cython.cimports.hayrake.inexact.layout import QUIET_WORK, Column, Ending
from cython.cimports.hayrake.inexact.records import add_record
from cython.cimports.hayrake.inexact.symbols import Symbols


@cfunc
@nogil
@exceptval(check=False)
def drop_namesakes(symbols: Symbols, index: Size, fits: u64, row: Size, stop: Size) -> u64:
    """Of the rows from `row` that fit a symbol, keep those that fit its character."""
    character, total = symbols.character(index), symbols.templates.total
    bits: u64 = fits
    while bits and row + lowest_bit(bits) < stop:
        at: Size = row + lowest_bit(bits)
        if symbols.templates.masks[at] and symbols.templates.characters[min(at, 2 * total - 1 - at)] != character:
            fits ^= bits & (0 - bits)
        bits &= bits - 1
    return fits


@cfunc
@inline
@nogil
@exceptval(check=False)
def myers(
    symbols: Symbols,
    row: Size,
    rows: Size,
    blocks: Size,
    column: pointer[u64],
    edge: Size,
    count: Size,
    backward: u64,
    scores: pointer[u32],
) -> cython.void:
    """For each 64 rows, `column` has the bits where the table rises by one from the row above, and where it falls."""
    values, masks, data = symbols.templates.values + row, symbols.templates.masks + row, symbols.data
    wide: cython.bint = symbols.templates.characters != cython.NULL
    last: Size = (rows - 1) & 63
    score: u32 = rows
    for block in range(blocks):
        column[2 * block], column[2 * block + 1] = ~cython.cast(u64, 0), 0
    for step in range(count):
        index: Size = edge - 1 - step if backward else edge + step
        symbol: u8 = data[index]
        carry_up: u64 = backward  # forward, a substring may start anywhere for free
        carry_down: u64 = 0
        up: u64 = 0
        down: u64 = 0
        for block in range(blocks):
            fits: u64 = 0
            for part in range(64 // v.OCTETS):
                at: Size = 64 * block + part * v.OCTETS
                if not part or at < rows:
                    fits |= v.o_equal(v.o_splat(symbol) & v.o_load(masks + at), v.o_load(values + at)) << (at & 63)
            if wide and symbol >= 128:
                fits = drop_namesakes(symbols, index, fits, row + 64 * block, row + rows)
            rises, falls = column[2 * block], column[2 * block + 1]
            vertical: u64 = fits | falls
            fits |= carry_down
            horizontal: u64 = ((fits & rises) + rises) ^ rises | fits
            up, down = falls | ~(horizontal | rises), rises & horizontal
            shifted_up: u64 = up << 1 | carry_up
            column[2 * block] = down << 1 | carry_down | ~(vertical | shifted_up)
            column[2 * block + 1] = shifted_up & vertical
            carry_up, carry_down = up >> 63, down >> 63
        score += (up >> last & 1) - (down >> last & 1)
        scores[step] = score


@cython.final
@cython.cclass
class Aligner:
    def __init__(self, symbols: Symbols) -> None:
        self.symbols, self.templates = symbols, symbols.templates
        self.columns, self.scores, self.endings = zeros(self.templates.longest // 4 + 16), zeros(0), zeros(0)

    def spend(self, work: Size) -> cython.int:
        self.work += work
        if self.work > QUIET_WORK:
            self.work: Size = 0
            with cython.gil:
                PyErr_CheckSignals()
        return 0

    def distances(self, template: Size, edge: Size, count: Size, backward: cython.bint) -> pointer[cython.const[u32]]:
        """Forward from `edge`, the least distance of a substring that ends after each of `count` symbols. Backward,
        the distance of each substring that ends at `edge`, from the shortest up."""
        bounds = self.templates.bounds
        rows: Size = bounds[template + 1] - bounds[template]
        row: Size = 2 * self.templates.total - bounds[template + 1] if backward else bounds[template]
        self.spend(count * (rows // 64 + 1))
        self.scores.reserve(4 * count)
        scores = cython.cast(pointer[u32], self.scores.data)
        registers = cython.declare(Column)
        if rows <= 64:
            myers(self.symbols, row, rows, 1, registers, edge, count, backward, scores)
        else:
            column = cython.cast(pointer[u64], self.columns.data)
            myers(self.symbols, row, rows, (rows + 63) // 64, column, edge, count, backward, scores)
        return scores

    def settle(self, template: Size, first: Size, stop: Size, low: Size, high: Size, found: Block) -> cython.int:
        """Add the matches of a region, which lies in the row last entered, that start from `low` up to `high`."""
        limit: Size = self.templates.distance
        longest: Size = self.templates.bounds[template + 1] - self.templates.bounds[template] + limit
        scores = self.distances(template, first, stop - first, False)
        self.endings.reserve((stop - first) * cython.sizeof(Ending))
        endings = cython.cast(pointer[Ending], self.endings.data)
        count: Size = 0
        closest: Size = limit + 1
        for step in range(stop - first):
            if scores[step] <= limit and self.symbols.is_edge(first + step + 1, False):
                endings[count] = Ending(first + step + 1, scores[step], first, 0)
                count, closest = count + 1, min(closest, scores[step])
        for distance in range(closest, limit + 1):
            for index in range(count):
                endings[index].start = self.longest_at(template, endings + index, distance)
            leftmost: Size = stop
            for index in range(count - 1, -1, -1):
                start, end = endings[index].start, endings[index].at
                if start == end or start >= leftmost:  # nothing ends here, or a later one contains it
                    continue
                if low <= start < high:
                    add_record(found, cython.cast(u64, start) << 32 | end, template << 16 | distance)
                # The floors that the match to the right has raised are high enough.
                other: Size = index
                while other and endings[other - 1].at > start:
                    other -= 1
                while other < count and endings[other].at <= min(end + longest, leftmost):
                    endings[other].floor = max(endings[other].floor, end)
                    other += 1
                leftmost = start
        return 0

    def longest_at(self, template: Size, ending: pointer[Ending], distance: Size) -> Size:
        """Where the longest free substring at this distance starts, of those with this ending."""
        rows: Size = self.templates.bounds[template + 1] - self.templates.bounds[template]
        end: Size = ending.at
        room: Size = min(end - cython.cast(Size, ending.floor), rows + distance)
        if ending.best > distance or room < rows - distance:
            return end
        if not distance:
            return end - rows if self.symbols.is_edge(end - rows, True) else end
        scores = self.distances(template, end, room, True)
        for length in range(room, rows - distance - 1, -1):
            if scores[length - 1] == distance and self.symbols.is_edge(end - length, True):
                return end - length
        return end
