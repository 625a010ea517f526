"""Lists of `Record`s, which filters fill in no useful order."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import Size, u64
from cython.cimports.hayrake.inexact.layout import Record
from cython.cimports.libc.string import memcpy


def add_record(records: Block, major: u64, minor: u64) -> cython.int:
    cython.cast(pointer[Record], records.extend(cython.sizeof(Record)))[0] = Record(major, minor)
    return 0


def sort_records(records: Block, spare: Block) -> Size:
    """Sort them and drop the repeats. Return how many are left."""
    items = cython.cast(pointer[Record], records.data)
    count: Size = records.size // cython.sizeof(Record)
    spare.reserve(records.size)
    merge_sort(items, count, cython.cast(pointer[Record], spare.data))
    kept: Size = min(count, 1)
    for index in range(1, count):
        items[kept] = items[index]
        kept += precedes(items + kept - 1, items + kept)
    records.size = kept * cython.sizeof(Record)
    return kept


@cfunc
@inline
@nogil
@exceptval(check=False)
def precedes(first: pointer[Record], second: pointer[Record]) -> cython.int:
    return (first.major < second.major) | (first.major == second.major) & (first.minor < second.minor)


@cfunc
@nogil
@exceptval(check=False)
def merge_sort(items: pointer[Record], count: Size, spare: pointer[Record]) -> cython.void:
    """Much of the input is in order already, which `qsort` gains nothing from."""
    half: Size = count // 2
    if half > 1:
        merge_sort(items, half, spare)
    if count - half > 1:
        merge_sort(items + half, count - half, spare)
    if not half or not precedes(items + half, items + half - 1):
        return
    memcpy(spare, items, half * cython.sizeof(Record))
    left, right, out = spare, items + half, items
    while out < right and right < items + count:
        take_right = precedes(right, left)
        out[0] = (right if take_right else left)[0]
        left, right, out = left + (1 - take_right), right + take_right, out + 1
    memcpy(out, left, (right - out) * cython.sizeof(Record))
