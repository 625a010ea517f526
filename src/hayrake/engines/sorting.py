"""A radix sort for strings, seven bytes at a time. Every trie here is built from its result."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Size, highest_bit, load64, swap_bytes, u32, u64
from cython.cimports.hayrake.engines.layout import Counts, SortEntry, SortRange
from cython.cimports.libc.string import memcpy, memset


@cfunc
@inline
@nogil
@exceptval(check=False)
def digits_at(strings: Strings, index: u32, depth: Size) -> u64:
    """Seven bytes from `depth` and then how many bytes are left, up to 8: a number that sorts as the string does."""
    left: Size = strings.bounds[index + 1] - strings.bounds[index] - depth
    kept: u64 = ~(~cython.cast(u64, 0) >> 8 * min(left, 7))
    return swap_bytes(load64(strings.data + strings.bounds[index] + depth)) & kept | min(left, 8)


@cfunc
@nogil
@exceptval(check=False)
def sort_entries(entries: pointer[SortEntry], count: Size, spare: pointer[SortEntry]) -> cython.void:
    """A stable sort by `digits`, which splits on the highest eight bits that vary."""
    if count <= 24:
        for index in range(1, count):
            entry, place = entries[index], index
            while place and entries[place - 1].digits > entry.digits:
                entries[place] = entries[place - 1]
                place -= 1
            entries[place] = entry
        return
    varying: u64 = 0
    for index in range(count):
        varying |= entries[index].digits ^ entries[0].digits
    if not varying:
        return
    # Text varies within bytes, so a digit that straddled two of them would waste half of its values.
    shift: cython.int = highest_bit(varying) & -8
    ends = cython.declare(Counts)
    lowest: Size = (entries[0].digits & ~varying) >> shift & 255
    past: Size = ((entries[0].digits | varying) >> shift & 255) + 1
    memset(ends + lowest, 0, 4 * (past - lowest))
    for index in range(count):
        ends[entries[index].digits >> shift & 255] += 1
    total: u32 = 0
    for digit in range(lowest, past):
        ends[digit], total = total, total + ends[digit]
    for index in range(count):
        digit = entries[index].digits >> shift & 255
        spare[ends[digit]] = entries[index]
        ends[digit] += 1
    memcpy(entries, spare, count * cython.sizeof(SortEntry))
    first: u32 = 0
    for digit in range(lowest, past):
        if ends[digit] - first > 1:
            sort_entries(entries + first, ends[digit] - first, spare)
        first = ends[digit]


def sort_strings(strings: Strings) -> tuple[Block, Block]:
    """The indices in sorted order, equal strings by index, and how many bytes each shares with the one before (u32)."""
    count: Size = strings.count
    order, shared, pending = zeros(4 * count), zeros(4 * count), zeros(0)
    memory = zeros(2 * count * cython.sizeof(SortEntry))
    entries = cython.cast(pointer[SortEntry], memory.data)
    common = cython.cast(pointer[u32], shared.data)
    with cython.nogil:
        for index in range(count):
            entries[index].index = index
        task = cython.declare(SortRange)
        task.first, task.stop, task.depth = 0, count, 0
        pending.append(cython.address(task), cython.sizeof(SortRange))
        while pending.size:
            pending.size -= cython.sizeof(SortRange)
            task = cython.cast(pointer[SortRange], pending.data + pending.size)[0]
            sort_range(strings, task, entries, common, pending)
        for index in range(count):
            cython.cast(pointer[u32], order.data)[index] = entries[index].index
    return order, shared


@cfunc
@nogil
@exceptval(-1)
def sort_range(
    strings: Strings, task: SortRange, entries: pointer[SortEntry], shared: pointer[u32], pending: Block
) -> cython.int:
    """Sort strings that agree up to `task.depth` by their next digits, and queue each run that is still tied."""
    index: Size
    for index in range(task.first, task.stop):
        entries[index].digits = digits_at(strings, entries[index].index, task.depth)
    sort_entries(entries + task.first, task.stop - task.first, entries + strings.count)
    tied = cython.declare(SortRange)
    tied.first, tied.depth = task.first, task.depth + 7
    for index in range(task.first + 1, task.stop + 1):
        before: u64 = entries[index - 1].digits
        if index < task.stop:
            difference: u64 = before ^ entries[index].digits
            shared[index] = task.depth + min(
                (63 - highest_bit(difference | 1)) // 8, cython.cast(cython.int, before & 255)
            )
            if not difference:
                continue
        if index - tied.first > 1 and before & 255 == 8:
            tied.stop = index
            pending.append(cython.address(tied), cython.sizeof(SortRange))
        tied.first = index
    return 0
