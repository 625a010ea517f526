"""The naive search: try the key at every start. It needs no tables, and at worst compares all of it every time."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.passes import Passes, post
from cython.cimports.hayrake.engines.records import Board


@cython.final
@cython.cclass
class Naive(Passes):
    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__(dictionary, dictionary.count, len(dictionary.patterns.text), linear=False)

    @cfunc
    @nogil
    @exceptval(check=False)
    def search(self, number: Size, text: Bytes, starts: Size, board: pointer[Board]) -> cython.void:
        key = self.key_at(number)
        for start in range(starts):
            matched: Size = 0
            while text[start + matched] == key.text[matched]:
                matched += 1
                if matched == key.length:
                    post(board, start, key.id)
                    break

    def describe(self) -> str:
        return self.describe_with_tables("naive")
