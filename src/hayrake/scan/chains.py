"""`Chains`: all that follows from knowing the longest key at a start, worked out once for each key.

A shorter key at the same start ends inside the longer one, so even its word test can be settled in advance. That is
why nested patterns cost nothing for counting and for the non-overlapping kinds.
"""

from __future__ import annotations

import cython
from cython import cfunc, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Size, i32, u32
from cython.cimports.hayrake.engines.dictionary import Dictionary, table
from cython.cimports.hayrake.engines.layout import NO_KEY
from cython.cimports.hayrake.scan.words import WordTest


@cython.final
@cython.cclass
class Chains:
    """Given that key `k` matches, these are indexed by `k`. All are NULL if each key stands for one pattern alone.

    next         the longest shorter key that matches too, or NO_KEY
    occurrences  how many patterns match, duplicates included
    first        the lowest id that matches
    shortest     the shortest key that matches
    """

    def __init__(self, dictionary: Dictionary, words: WordTest | None) -> None:
        tables = dictionary.tables
        if "chains" not in tables and (dictionary.shorter or dictionary.twin):
            tables["chains"] = link(dictionary, words)
        if "chains" in tables:
            count: Size = dictionary.patterns.count
            self.next = cython.cast(pointer[i32], table(tables, "chains"))
            self.first, self.shortest = self.next + count, self.next + 2 * count
            self.occurrences = cython.cast(pointer[u32], self.next + 3 * count)


@cfunc
def link(dictionary: Dictionary, words: WordTest | None) -> Block:
    count: Size = dictionary.patterns.count
    block = zeros(16 * count)
    following = cython.cast(pointer[i32], block.data)
    first, shortest, occurrences = following + count, following + 2 * count, following + 3 * count
    for index in range(dictionary.count):  # sorted, so prefixes come first
        key: i32 = dictionary.order[index]
        prefix: i32 = dictionary.shorter[key] if dictionary.shorter else NO_KEY
        while prefix != NO_KEY and words is not None:
            inside: Size = dictionary.bounds[prefix + 1] - dictionary.bounds[prefix]
            edge: Size = dictionary.bounds[key] + inside
            if words.closes(dictionary.text + edge, inside, dictionary.bounds[key + 1] - edge):
                break
            prefix = following[prefix]
        following[key], first[key], shortest[key] = prefix, key, key
        if prefix != NO_KEY:
            first[key], shortest[key], occurrences[key] = min(key, first[prefix]), shortest[prefix], occurrences[prefix]
        pattern: i32 = key
        while pattern != NO_KEY:
            occurrences[key] += 1
            pattern = dictionary.twin[pattern] if dictionary.twin else NO_KEY
    return block
