"""From an open file to the bytes that are searched: decompressed, and UTF-8 if they were in another encoding.

They come as *blocks*. An empty block is a pause: a pipe has nothing more for now, so what it gave should be shown.
"""

from __future__ import annotations

import codecs
import io
import os
import stat
import time
from itertools import chain

from hayrake.sources.archives import MAGIC, MAGIC_SIZE, compression_of, decompressed_pieces
from hayrake.sources.files import as_file, read_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # begins with the mark of UTF-16, so it comes first
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
BLOCK_SIZE = 1 << 20
# A pipe pauses once it has been empty for the first of these many seconds, or has trickled for the second.
EMPTY_TIME, TRICKLE_TIME = 0.002, 0.1


class Decoding:
    """How inputs are read. Plain values, so that they can be sent to other ranks.

    encoding   of those without a byte order mark; None for UTF-8
    text       whether byte order marks count at all
    sequences  how FASTA and FASTQ are searched: as "rows", as "lines" of one record each, or (None) as any other text
    """

    def __init__(
        self, *, decompress: bool = True, text: bool = True, encoding: str | None = None, sequences: str | None = None
    ) -> None:
        self.decompress, self.text, self.encoding, self.sequences = decompress, text, encoding, sequences

    def signatures(self) -> list[bytes]:
        """How a file that cannot be searched just as it is may begin."""
        if self.encoding:
            return [b""]
        found = [*MAGIC] if self.decompress else []
        found += BYTE_ORDER_MARKS if self.text else []
        return found + ([b">", b"@", b"\n", b"\r", b" ", b"\t", codecs.BOM_UTF8] if self.sequences else [])

    def is_plain(self, descriptor: int, offset: int = 0) -> bool:
        """Whether a regular file can be searched just as it is, from `offset` on."""
        return not os.pread(descriptor, MAGIC_SIZE, offset).startswith(tuple(self.signatures()))


def open_input(path: str | bytes | None) -> io.BufferedReader:
    """None is standard input, which closing the file leaves open."""
    return open(0 if path is None else path, "rb", closefd=path is not None)


class Contents:
    """A file's `blocks`, with the `compression` and `encoding` (None for UTF-8) that were undone to get them.

    If `exact`, they can be encoded back again: a byte order mark stays, and bytes that do not decode are an error.
    """

    def __init__(self, file: Any, name: str, decoding: Decoding, size: int = BLOCK_SIZE, exact: bool = False) -> None:
        regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        self.blocks = read_pieces(file, size) if regular else arriving(file, size)
        self.compression = compression_of(self.peek()) if decoding.decompress else None
        if self.compression:
            self.blocks = decompressed_pieces(as_file(self.blocks), self.compression, name)
        head = self.peek() if decoding.text else b""
        marked = next((encoding for mark, encoding in BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)
        self.encoding = marked or (None if head.startswith(codecs.BOM_UTF8) else decoding.encoding)
        if self.encoding:
            self.blocks = transcoded(self.blocks, self.encoding, name, exact)

    def peek(self) -> bytes:
        """The first bytes. It waits for no more than a line."""
        head = b""
        for block in self.blocks:
            head += block
            if len(head) >= MAGIC_SIZE or b"\n" in head:
                break
        self.blocks = chain([head] if head else [], self.blocks)
        return head


def arriving(file: Any, size: int) -> Iterator[bytes]:
    """The blocks of a pipe, a terminal or a device."""
    import fcntl
    from select import select

    try:
        fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, BLOCK_SIZE)  # fewer turns between the writer and us
    except OSError:
        size = min(size, 64 << 10)
    shown = time.monotonic()
    while True:
        if not select([file], [], [], EMPTY_TIME)[0] or time.monotonic() > shown + TRICKLE_TIME:
            yield b""
            select([file], [], [])
            shown = time.monotonic()
        if not (block := os.read(file.fileno(), size)):
            return
        yield block


def transcoded(blocks: Iterable[bytes], encoding: str, name: str, exact: bool) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("strict" if exact else "replace")
    unwanted = "" if exact else "\ufeff"
    try:
        for block in blocks:
            text = decoder.decode(block)
            if text:
                text, unwanted = text.removeprefix(unwanted), ""
            if text or not block:
                yield text.encode()
        yield decoder.decode(b"", True).encode()
    except UnicodeError as error:
        reason = getattr(error, "reason", error)
        raise ValueError(f"{name}: this is not {encoding} ({reason}): name its encoding with --encoding") from None


def describe(error: OSError | ValueError, name: str) -> str:
    """Errors from the system do not name the file, and those from decoding do."""
    return f"{name}: {error.strerror}" if isinstance(error, OSError) and error.strerror else str(error)
