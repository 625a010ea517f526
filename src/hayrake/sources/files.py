"""Paths and binary file objects as a series of Sources, in bounded memory."""

from __future__ import annotations

import io
import os
import stat

from hayrake.scan.seam import Seam
from hayrake.scan.source import in_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, BinaryIO

    from hayrake.scan.scanner import Scanner
    from hayrake.scan.source import Source

PIECE_SIZE = 1 << 20
# How each compressed format begins. For bzip2 that is "BZh", a digit, and then one of these, as text can start "BZh".
MAGIC = {b"\x1f\x8b\x08": "gz", b"\xfd7zXZ\x00": "xz", b"\x28\xb5\x2f\xfd": "zst", b"\x50\x2a\x4d\x18": "zst"}
BZIP2_BLOCKS = (b"1AY&SY", b"\x17rE8P\x90")
MAGIC_SIZE = 10


def compression_of(head: bytes) -> str | None:
    """The format of a file that begins so, as xopen names it. Names lie, so only the content counts."""
    if head.startswith(b"BZh") and head[4:MAGIC_SIZE] in BZIP2_BLOCKS:
        return "bz2"
    return next((name for magic, name in MAGIC.items() if head.startswith(magic)), None)


def read_pieces(file: BinaryIO, size: int = PIECE_SIZE) -> Iterator[bytes]:
    """What is left of a file. A pipe's bytes come as they arrive."""
    read = file.read1 if isinstance(file, io.BufferedReader) else file.read
    while True:
        piece: Any = read(size)
        if piece is None:
            raise BlockingIOError("cannot search a file that is in non-blocking mode")
        if isinstance(piece, str):
            raise TypeError("a file to search must be opened in binary mode, with 'rb'")
        if not piece:
            return
        yield piece


def decompressed_pieces(file: BinaryIO, compression: str, name: str) -> Iterator[bytes]:
    from xopen import xopen

    try:
        with xopen(file, "rb", threads=0, format=compression) as archive:
            yield from read_pieces(archive)
    except MemoryError:
        raise
    except Exception as error:  # each codec has an exception of its own
        raise OSError(f"{name}: the {compression} archive is truncated or damaged ({error})") from error


def joined(scanner: Scanner, pieces: Iterable[bytes]) -> Iterator[Source]:
    seam = Seam(scanner, False)
    for piece in pieces:
        yield from seam.add(piece)
    yield seam.finish()


def file_sources(scanner: Scanner, haystack: Any, in_memory: bool = False) -> Iterator[Source]:
    """The contents of a path, decompressed, or of a binary file object as it is. Search each before taking the next.

    Unless they must be `in_memory`, a large plain file is one Source, which the threads read for themselves.
    """
    if not isinstance(haystack, os.PathLike):
        yield from joined(scanner, read_pieces(haystack))
        return
    with open(haystack, "rb") as file:
        status = os.fstat(file.fileno())
        if compression := compression_of(file.peek(MAGIC_SIZE)):
            yield from joined(scanner, decompressed_pieces(file, compression, os.fsdecode(haystack)))
        elif stat.S_ISREG(status.st_mode) and status.st_size > PIECE_SIZE and not in_memory:
            yield in_file(file.fileno(), status.st_size)
        else:
            yield from joined(scanner, read_pieces(file))
