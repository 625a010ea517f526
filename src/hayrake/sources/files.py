"""Paths and binary file objects as a series of Sources, in bounded memory."""

from __future__ import annotations

import io
import os
import stat
from itertools import chain

from hayrake.scan.seam import Seam
from hayrake.scan.source import in_file, in_memory
from hayrake.sources.archives import MAGIC, MAGIC_SIZE, PIECE_SIZE, compression_of, decompressed_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, BinaryIO

    from hayrake.scan.scanner import Scanner
    from hayrake.scan.source import Source


SHARED_PIECE_SIZE = 2 << 20  # enough work for threads to share
NOT_BINARY = "a file to search must be opened in binary mode, with 'rb'"


def read_pieces(file: BinaryIO, size: int = PIECE_SIZE) -> Iterator[bytes]:
    """What is left of a file. A pipe's bytes come as they arrive."""
    read = file.read
    if isinstance(file, io.BufferedReader):
        # `read1` cannot tell a file that would block from one that has ended.
        read = file.read if isinstance(file.raw, io.FileIO) and not os.get_blocking(file.fileno()) else file.read1
    while True:
        piece: Any = read(size)
        if piece is None:
            raise BlockingIOError("cannot search a file that is in non-blocking mode")
        if isinstance(piece, str):
            raise TypeError(NOT_BINARY)
        if not piece:
            return
        yield piece


class PieceFile(io.RawIOBase):
    def __init__(self, pieces: Iterable[bytes]) -> None:
        self.pieces, self.rest = filter(None, pieces), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self.rest = self.rest or memoryview(next(self.pieces, b""))
        size = min(len(buffer), len(self.rest))
        buffer[:size], self.rest = self.rest[:size], self.rest[size:]
        return size


def as_file(pieces: Iterable[bytes]) -> Any:
    """The reverse of `read_pieces`, for libraries that want a binary file."""
    return io.BufferedReader(PieceFile(pieces), 128 << 10)


def sniff(file: io.BufferedReader) -> tuple[str | None, io.BufferedReader]:
    """The file's compression, and the file to read from now. A pipe is waited for only while it may be an archive."""
    head = file.peek(MAGIC_SIZE)
    if not 0 < len(head) < MAGIC_SIZE:
        return compression_of(head), file
    head = b""
    while any(magic.startswith(head) for magic in MAGIC) and (byte := file.read(1)):
        head += byte
    return compression_of(head), as_file(chain([head], read_pieces(file)))


def joined(scanner: Scanner, pieces: Iterable[bytes], prompt: bool = False) -> Iterator[Source]:
    seam = Seam(scanner, prompt)
    for piece in pieces:
        yield from seam.add(piece)
    yield seam.finish()


def file_sources(scanner: Scanner, haystack: Any, in_memory_only: bool = False) -> Iterator[Source]:
    """The contents of a path, decompressed, or of a binary file object as it is. Search each before taking the next.

    Unless they must be `in_memory_only`, a large plain file is one Source, which the threads read for themselves.
    """
    size = PIECE_SIZE if scanner.threads == 1 else SHARED_PIECE_SIZE
    if isinstance(haystack, io.TextIOBase):  # whose `read` might fail first, on a byte that it cannot decode
        raise TypeError(NOT_BINARY)
    if not isinstance(haystack, os.PathLike):
        yield from plain_sources(scanner, haystack, size, in_memory_only)
        return
    with open(haystack, "rb", buffering=0) as opened:
        if text := all_if_small(opened, os.fstat(opened.fileno())):
            if not compression_of(text):
                yield in_memory(text)
                return
            opened.seek(0)
        compression, file = sniff(io.BufferedReader(opened))
        if compression:
            yield from joined(scanner, decompressed_pieces(file, compression, os.fsdecode(haystack), size))
        else:
            yield from plain_sources(scanner, file, size, in_memory_only)


def all_if_small(file: Any, status: os.stat_result) -> bytes | None:
    """Taking such a file in pieces would cost more than the search. Any other is left where it was."""
    if stat.S_ISREG(status.st_mode) and 0 < status.st_size <= PIECE_SIZE:
        text: bytes = file.read(status.st_size + 1)
        if len(text) == status.st_size:
            return text
        file.seek(-len(text), os.SEEK_CUR)
    return None


def plain_sources(scanner: Scanner, file: Any, size: int, in_memory_only: bool) -> Iterator[Source]:
    # A wrapper such as GzipFile has a descriptor too, but not for the bytes that it gives.
    raw = file.raw if type(file) is io.BufferedReader else file
    status = os.fstat(raw.fileno()) if type(raw) is io.FileIO and raw.readable() else None
    if not status or not stat.S_ISREG(status.st_mode):
        yield from joined(scanner, read_pieces(file, size), prompt=True)
    elif text := all_if_small(file, status):
        yield in_memory(text)
    elif status.st_size <= PIECE_SIZE or in_memory_only or file.tell():
        yield from joined(scanner, read_pieces(file, size))
    else:
        with open(os.dup(file.fileno()), "rb", buffering=0) as own:  # the caller may close theirs between two matches
            file.seek(status.st_size)
            yield in_file(own.fileno(), status.st_size)
