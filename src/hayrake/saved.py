"""The file format of saved matchers, which docs/saved-matchers.md describes. A pickle is the same, less the tables.

Patterns, labels and options are the truth, and their layout is frozen. The tables are a cache, good only for the
build, instruction set and Unicode version that made them.
"""

from __future__ import annotations

import json
import mmap
import os
import stat
import struct
from unicodedata import unidata_version

from isal.isal_zlib import crc32

from hayrake.base.memory import Block, borrow
from hayrake.base.strings import Strings, pack
from hayrake.build_id import BUILD_ID
from hayrake.mapped import MappedFile
from hayrake.options import Options
from hayrake.simd import INSTRUCTION_SET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, TypeVar

    from hayrake.matcher import Matcher
    from hayrake.typing import FilePath

    AnyMatcher = TypeVar("AnyMatcher", bound=Matcher)

# Like PNG's, it shows up a transfer that changed line ends or dropped the top bit.
MAGIC = b"\x89hayrake\r\n\x1a\n"
VERSION = 1
# Magic, version, file size, index size, CRC of all that follows the header. Then comes the CRC of these fields.
FIELDS = struct.Struct("<12sIQQI")
HEADER_SIZE = FIELDS.size + 4
ALIGNMENT = 64
GAP = 512  # zeros after each section, because engines read whole vectors past the end of a table
FINGERPRINT = f"{BUILD_ID} {INSTRUCTION_SET} {unidata_version}"
# A smaller file is not worth sharing, and a copy cannot be harmed by what happens to the file later.
LEAST_MAPPED_SIZE = 4 << 20


def aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def serialise(matcher: Matcher, with_tables: bool) -> list[Any]:
    """The pieces of a saved file, in order."""
    matcher._check_file()
    sections: list[Any] = []
    size = 0

    def place(block: Block) -> list[int]:
        nonlocal size
        start, size = size, aligned(size + len(block) + GAP)
        sections.extend([block, bytes(size - start - len(block))])
        return [start, len(block)]

    def place_strings(strings: Strings) -> dict[str, object]:
        return {"unicode": strings.unicode, "text": place(strings.text), "offsets": place(strings.offsets)}

    options = matcher._options.changed()
    index = {
        "options": {name: list(value) if isinstance(value, bytes) else value for name, value in options.items()},
        "patterns": place_strings(matcher._patterns),
        "labels": None if matcher._labels is None else place_strings(matcher._labels),
    }
    if with_tables:
        tables = {name: place(block) for name, block in sorted(matcher._tables.copy().items())}
        index["cache"] = {"fingerprint": FINGERPRINT, "tables": tables}
    text = json.dumps(index, sort_keys=True).encode()
    body = [text.ljust(aligned(HEADER_SIZE + len(text)) - HEADER_SIZE), *sections]
    checksum = 0
    for piece in body:
        checksum = crc32(piece, checksum)
    fields = FIELDS.pack(MAGIC, VERSION, HEADER_SIZE + sum(map(len, body)), len(text), checksum)
    return [fields, crc32(fields).to_bytes(4, "little"), *body]


def save(matcher: Matcher, path: FilePath) -> None:
    from hayrake.atomic import atomic_write

    pieces = serialise(matcher, True)
    with atomic_write(path) as file:
        file.writelines(pieces)


def load(cls: type[AnyMatcher], path: FilePath) -> AnyMatcher:
    name = os.fsdecode(path)
    with open(name, "rb") as file:
        header = file.read(HEADER_SIZE)
        size, _, _ = read_header(header, name)
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            check_size(status.st_size, size, name)
            if size >= LEAST_MAPPED_SIZE:
                view = memoryview(mmap.mmap(file.fileno(), size, access=mmap.ACCESS_READ))
                return restore(cls, view, name, MappedFile(name, file.fileno(), lambda: is_intact(view, header)))
        return restore(cls, copy_of(header, file, size), name)


def unpickle(cls: type[AnyMatcher], data: bytes) -> AnyMatcher:
    """Pickles refer to this by name, so it must stay here."""
    return restore(cls, memoryview(data), "the pickle")


def copy_of(header: bytes, file: BinaryIO, size: int) -> memoryview:
    """The file in aligned memory. A pipe is read no further than it takes to see that it is too long."""
    pieces, length = [header], len(header)
    while length <= size and (piece := file.read(1 << 20)):
        pieces.append(piece)
        length += len(piece)
    memory = mmap.mmap(-1, length, mmap.MAP_PRIVATE)
    for piece in pieces:
        memory.write(piece)
    return memoryview(memory)


def read_header(header: bytes, name: str) -> tuple[int, int, int]:
    """The file's size, the index's size, and the checksum. Every version of the format begins with this header."""
    # With one byte wrong, the magic is still no coincidence.
    if not header or sum(map(int.__ne__, header, MAGIC)) > (len(header) >= len(MAGIC)):
        raise ValueError(f"{name} is not a saved matcher{'' if header else ': it is empty, perhaps truncated'}")
    if len(header) < HEADER_SIZE:
        raise ValueError(f"{name} is truncated: it has only {len(header)} bytes")
    if crc32(header[: FIELDS.size]) != int.from_bytes(header[FIELDS.size :], "little"):
        raise ValueError(f"{name} is damaged: its header does not match its checksum")
    _, version, size, index_size, checksum = FIELDS.unpack_from(header)
    if version > VERSION:
        raise ValueError(f"{name} is in a newer format (version {version}) than this release reads: upgrade hayrake")
    return size, index_size, checksum


def check_size(actual: int, expected: int, name: str) -> None:
    if actual < expected:
        raise ValueError(f"{name} is truncated: it has {actual:,} of its {expected:,} bytes")
    if actual > expected:
        raise ValueError(f"{name} is damaged: it goes on past its {expected:,} bytes")


def is_intact(view: memoryview, header: bytes) -> bool:
    return view[:HEADER_SIZE] == header and crc32(view[HEADER_SIZE:]) == FIELDS.unpack_from(header)[-1]


def restore(cls: type[AnyMatcher], view: memoryview, name: str, file: MappedFile | None = None) -> AnyMatcher:
    header = bytes(view[:HEADER_SIZE])
    size, index_size, _ = read_header(header, name)
    check_size(len(view), size, name)
    if not is_intact(view, header):
        raise ValueError(f"{name} is damaged: its contents do not match their checksum")
    matcher = cls.__new__(cls)
    try:
        index = json.loads(bytes(view[HEADER_SIZE : HEADER_SIZE + index_size]))
        unknown = index["options"].keys() - vars(Options())
        if not unknown:
            return assemble(matcher, index, view[aligned(HEADER_SIZE + index_size) :], file)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{name} is damaged: its checksums are right, but its contents are not ({error})") from error
    raise ValueError(f"{name} has an option, {min(unknown)!r}, that is newer than this release: upgrade hayrake")


def assemble(matcher: AnyMatcher, index: Any, body: memoryview, file: MappedFile | None) -> AnyMatcher:
    options = index["options"]
    options.update({name: bytes(value) for name, value in options.items() if isinstance(value, list)})
    patterns = strings_at(body, index["patterns"])
    labels = None if index["labels"] is None else strings_at(body, index["labels"])
    tables = {}
    if "cache" in index and index["cache"]["fingerprint"] == FINGERPRINT:
        tables = {name: section_at(body, *place) for name, place in index["cache"]["tables"].items()}
    else:  # copying checks the strings' encoding, and lets go of the file
        patterns, labels, file = pack(patterns, "pattern"), None if labels is None else pack(labels, "label"), None
    matcher._assemble(patterns, labels, Options(**options), tables, file=file)
    return matcher


def section_at(body: memoryview, start: int, size: int) -> Block:
    if start % ALIGNMENT or not 0 <= start <= start + size <= len(body) - GAP:
        raise ValueError("a section is out of place")
    return borrow(body[start : start + size])


def strings_at(body: memoryview, entry: Any) -> Strings:
    text, offsets = section_at(body, *entry["text"]), section_at(body, *entry["offsets"])
    bounds = memoryview(offsets).cast("q")
    strings = Strings(text, offsets, entry["unicode"])
    if bounds[0] or bounds[-1] != len(text) or strings.shortest < 0 or strings.longest > len(text):
        raise ValueError("the offsets of the strings are out of order")
    return strings
