"""Names for what the library accepts, for use in annotations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import IO, Any, Literal, Protocol, TypeAlias

from hayrake.scan.match import Match


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


Text: TypeAlias = str | Buffer
Haystack: TypeAlias = Text | PathLike[str] | PathLike[bytes] | IO[bytes]
FilePath: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
Replacement: TypeAlias = Text | Sequence[Text] | Mapping[Any, Text] | Callable[[Match, Any], Text]

Kind: TypeAlias = Literal["overlapping", "leftmost-longest", "leftmost-first", "earliest-end"]
WordRule: TypeAlias = Literal["text", "strict", "indicator"]
# Cython takes `str`, `bool` and `int` in a signature as orders to convert or refuse. Under these names the arguments
# reach the library's own checks, whose messages say more.
Algorithm: TypeAlias = str
Flag: TypeAlias = bool
Number: TypeAlias = int
