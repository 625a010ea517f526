"""Compressed files: how to tell them, and their contents in pieces."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, BinaryIO

# Text can start "BZh", so for bzip2 the level and the first block's own magic count too.
MAGIC = {
    b"\x1f\x8b\x08": "gz",
    b"\xfd7zXZ\x00": "xz",
    b"\x28\xb5\x2f\xfd": "zst",
    b"\x50\x2a\x4d\x18": "zst",  # pzstd begins with a skippable frame
    **{b"BZh%d" % level + block: "bz2" for level in range(1, 10) for block in (b"1AY&SY", b"\x17rE8P\x90")},
}
SIGNATURES = tuple(MAGIC)
MAGIC_SIZE = 10
READ_SIZE = 64 << 10
PIECE_SIZE = 256 << 10  # still in the second-level cache when it is searched


def compression_of(head: bytes) -> str | None:
    """The format of a file that begins so, as xopen names it. Names lie, so only the content counts."""
    return next(MAGIC[magic] for magic in MAGIC if head.startswith(magic)) if head.startswith(SIGNATURES) else None


def decompressed_pieces(file: BinaryIO, compression: str, name: str, size: int = PIECE_SIZE) -> Iterator[bytes]:
    try:
        if compression == "gz":
            from isal.igzip_lib import DECOMP_GZIP, IgzipDecompressor

            yield from every_stream(file, lambda: IgzipDecompressor(DECOMP_GZIP), size)
        elif compression == "bz2":
            from bz2 import BZ2Decompressor

            yield from every_stream(file, BZ2Decompressor, size)
        elif compression == "xz":
            from lzma import FORMAT_XZ, LZMADecompressor

            yield from every_stream(file, lambda: LZMADecompressor(FORMAT_XZ), size)
        else:
            from xopen import xopen

            archive: Any = xopen(file, "rb", threads=0, format=compression)
            with archive:
                while piece := archive.read1(size):
                    yield piece
    except (MemoryError, ImportError):
        raise
    except Exception as error:  # each codec has an exception of its own
        raise OSError(f"{name}: the {compression} archive is truncated or damaged ({error})") from error


def every_stream(file: BinaryIO, new_decompressor: Callable[[], Any], size: int) -> Iterator[bytes]:
    """The codecs' own files will not do. They drop the text just before a cut, or take a damaged second stream, or the
    padding before one, for the end of the file.
    """
    data = b""
    while data or (data := file.read(READ_SIZE)):
        if data := data.lstrip(b"\0"):
            if len(data) < READ_SIZE // 4:  # isal needs a member's header in one piece
                data += file.read(READ_SIZE)
            decompressor = new_decompressor()
            while not decompressor.eof:
                if decompressor.needs_input and not data and not (data := file.read(READ_SIZE)):
                    raise EOFError("it ends too soon")
                if piece := decompressor.decompress(data, size):
                    yield piece
                data = b""
            data = decompressor.unused_data
