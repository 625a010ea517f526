"""`Dictionary`: the patterns as engines see them.

Equal patterns are one *key*, named by the lowest of their ids. The keys that match at one start are all prefixes of the
longest of them. So an engine reports that one alone, and the rest can be read from the chain `shorter`.
"""

from __future__ import annotations

import cython
from cython import cfunc, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Size, i32, u32
from cython.cimports.hayrake.engines.layout import NO_KEY
from cython.cimports.hayrake.engines.sorting import sort_strings
from cython.cimports.libc.string import memset


@cython.final
@cython.cclass
class Dictionary:
    """Key `k` is `text[bounds[k] : bounds[k + 1]]`.

    order[i]    the `count` keys, sorted
    shared[i]   how many bytes key `order[i]` shares with the one before it
    shorter[k]  the longest key that is a proper prefix of `k`, or NO_KEY; NULL if no key has one
    twin[id]    the next higher id of an equal pattern, or NO_KEY; NULL if no pattern has one

    `tables` holds all that is built from the patterns, here and in the engine, as named Blocks with no pointers in
    them. Whoever finds their tables there already, as after `Matcher.load`, does not build them again.
    """

    def __init__(self, patterns: Strings, tables: dict[str, Block]) -> None:
        if "order" not in tables:
            tables.update(index_patterns(patterns))
        self.patterns, self.tables = patterns, tables
        self.text, self.bounds = patterns.data, patterns.bounds
        self.count: Size = len(tables["order"]) // 4
        self.order = cython.cast(pointer[u32], table(tables, "order"))
        self.shared = cython.cast(pointer[u32], table(tables, "shared"))
        self.shorter = cython.cast(pointer[i32], table(tables, "shorter"))
        self.jump = cython.cast(pointer[i32], table(tables, "jump"))
        self.twin = cython.cast(pointer[i32], table(tables, "twin"))
        self.shortest, self.longest = patterns.shortest, patterns.longest

    def prefix_within(self, key: i32, length: Size) -> i32:
        """The longest key on the chain from `key` that has at most `length` bytes, or NO_KEY. Logarithmic time."""
        while key != NO_KEY and self.bounds[key + 1] - self.bounds[key] > length:
            if not self.shorter:
                return NO_KEY
            far: i32 = self.jump[key]
            key = far if far != NO_KEY and self.bounds[far + 1] - self.bounds[far] > length else self.shorter[key]
        return key


def table(tables: dict[str, Block], name: str) -> cython.p_void:
    """Where the named table is, or NULL if there is none."""
    return cython.cast(Block, tables[name]).data if name in tables else cython.NULL


@cfunc
def no_keys(tables: dict[str, Block], name: str, count: Size) -> pointer[i32]:
    block = tables[name] = zeros(4 * count)
    memset(block.data, 255, 4 * count)
    return cython.cast(pointer[i32], block.data)


@cfunc
def index_patterns(patterns: Strings) -> dict[str, Block]:
    """Sort the patterns, merge the equal ones, and link each key to its prefixes."""
    order_block: Block
    shared_block: Block
    order_block, shared_block = sort_strings(patterns)
    tables = {"order": order_block, "shared": shared_block}
    order, shared = cython.cast(pointer[u32], order_block.data), cython.cast(pointer[u32], shared_block.data)
    twin = shorter = jump = cython.cast(pointer[i32], cython.NULL)
    # The keys that are prefixes of the last one, itself included, with their lengths. Sorting keeps them on a stack.
    stack = zeros(8 * min(patterns.count, patterns.longest))
    stack_keys = cython.cast(pointer[i32], stack.data)
    stack_lengths = stack_keys + stack.size // 8
    depth: Size = 0
    keys: Size = 0
    previous: u32 = 0
    for index in range(patterns.count):
        pattern: u32 = order[index]
        length: Size = patterns.bounds[pattern + 1] - patterns.bounds[pattern]
        common: i32 = shared[index]
        if common == length:
            twin = twin if twin else no_keys(tables, "twin", patterns.count)
            twin[previous] = pattern
        else:
            while depth and stack_lengths[depth - 1] > common:
                depth -= 1
            if depth:
                if not shorter:
                    shorter, jump = no_keys(tables, "shorter", patterns.count), no_keys(tables, "jump", patterns.count)
                # Clearing the lowest set bit of the depth gives a skip list.
                shorter[pattern], jump[pattern] = stack_keys[depth - 1], stack_keys[depth & (depth - 1)]
            stack_keys[depth], stack_lengths[depth] = pattern, length
            depth += 1
            order[keys], shared[keys] = pattern, common
            keys += 1
        previous = pattern
    order_block.size = shared_block.size = 4 * keys
    return tables
