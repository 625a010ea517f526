"""`Column`: how to read the `Rows` of a container, and how to give results back in the same kind."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block
from cython.cimports.hayrake.base.types import i64
from cython.cimports.hayrake.sources.rows import ObjectRows, Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@cython.cclass
class Column:
    """A list, and the base of the classes in `containers`. Results come with one entry for each of the `parts`."""

    def __init__(self, container: Any) -> None:
        self.container = container
        self.parts = self.read()

    def read(self) -> list[Any]:
        return [ObjectRows(self.container if type(self.container) is list else list(self.container))]

    def of_numbers(self, numbers: list[Any], as_bools: cython.bint) -> Any:
        """Each entry is a `Block` with a byte for each row, or else an int64."""
        rows: Rows = self.parts[0]
        block: Block = numbers[0]
        flags, counts, nulls = block.data, cython.cast(pointer[i64], block.data), rows.nulls.data
        choices = (False, True, None, None)
        if as_bools:
            return [choices[flags[row] + 2 * nulls[row]] for row in range(rows.count)]
        return [None if nulls[row] else counts[row] for row in range(rows.count)]

    def of_texts(self, texts: list[Any]) -> Any:
        """Each entry is `Strings`, or a list."""
        if isinstance(texts[0], list):
            return texts[0]
        return [None if null else text for text, null in zip(texts[0], bytes(self.parts[0].nulls), strict=True)]
