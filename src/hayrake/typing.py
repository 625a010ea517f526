"""Names for what the library accepts, for use in annotations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

from hayrake.scan.match import Match


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


class BinaryFile(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class PolarsSeries(ArrowStream, Protocol):
    def to_physical(self) -> object: ...


Text: TypeAlias = str | Buffer
FilePath: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
BinaryHaystack: TypeAlias = Buffer | PathLike[str] | PathLike[bytes] | BinaryFile
Haystack: TypeAlias = str | BinaryHaystack

StrReplacement: TypeAlias = str | Iterable[str] | Mapping[str, str] | Callable[[Match, str], str]
BinaryReplacement: TypeAlias = Text | Iterable[Text] | Mapping[Any, Text] | Callable[[Match, bytes], Text]
Replacement: TypeAlias = StrReplacement | BinaryReplacement

Texts: TypeAlias = Sequence[Text]
TextsOrNulls: TypeAlias = Sequence[Text | None]
Column: TypeAlias = Iterable[Any] | ArrowStream
Series = TypeVar("Series", bound=PolarsSeries)

Kind: TypeAlias = Literal["overlapping", "leftmost-longest", "leftmost-first", "earliest-end"]
WordRule: TypeAlias = Literal["text", "strict", "indicator"]
# Cython takes `str`, `bool` and `int` in a signature as orders to convert or refuse. Under these names the arguments
# reach the library's own checks, whose messages say more.
Algorithm: TypeAlias = str
Flag: TypeAlias = bool
Number: TypeAlias = int
