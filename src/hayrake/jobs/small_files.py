# mypy: no-strict-optional
"""Thousands of small files, measured and read by compiled code. Python would take longer over each than its search."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings, pack
from cython.cimports.hayrake.base.types import Bytes, Size, i64, store64
from cython.cimports.hayrake.jobs.layout import AT_FDCWD, BEGIN, openat
from cython.cimports.hayrake.jobs.searcher import Searcher, after_last_byte
from cython.cimports.libc.string import memcmp
from cython.cimports.posix.fcntl import O_CLOEXEC, O_DIRECTORY, O_RDONLY
from cython.cimports.posix.stat import S_ISREG, fstatat, struct_stat
from cython.cimports.posix.unistd import close, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MOST_IN_A_BATCH = cython.declare(Size, 128)


@cython.final
@cython.cclass
class LastDirectory:
    """Keeps the directory of the latest path open, so that the system need not find it again for the next."""

    descriptor: cython.int
    path: Block

    def __cinit__(self) -> None:
        self.descriptor = AT_FDCWD
        self.path = zeros(0)

    @cfunc
    @nogil
    @exceptval(-1)
    def enter(self, path: Bytes, size: Size) -> Size:
        """Return how much of the path `descriptor` now stands for."""
        length: Size = after_last_byte(path, 0, size, ord("/"))
        if length != self.path.size or memcmp(path, self.path.data, length):
            self.leave()
            self.path.size = 0
            self.path.append(path, length)
            self.path.data[length] = 0
            name = cython.cast(cython.p_const_char, self.path.data)
            opened: cython.int = openat(AT_FDCWD, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
            self.descriptor = AT_FDCWD if opened < 0 else opened
        return 0 if self.descriptor == AT_FDCWD else length

    @cfunc
    @nogil
    @exceptval(check=False)
    def leave(self) -> cython.void:
        if self.descriptor != AT_FDCWD:
            close(self.descriptor)
        self.descriptor = AT_FDCWD

    def __dealloc__(self) -> None:
        self.leave()


def batch_sizes(paths: list[bytes], start: Size, room: i64, watched: set[int]) -> list[int]:
    """The sizes of the files from `start` on, for as long as they fit in `room` bytes together.

    It stops at any that needs a closer look: one that is not regular, states no size, or whose inode is `watched`.
    """
    directory, status = LastDirectory(), cython.declare(struct_stat)
    sizes = []
    for index in range(start, min(start + MOST_IN_A_BATCH, len(paths))):
        path: bytes = paths[index]
        name = cython.cast(cython.p_const_char, path) + directory.enter(cython.cast(Bytes, path), len(path))
        with cython.nogil:
            failed: cython.bint = fstatat(directory.descriptor, name, cython.address(status), 0)
        if failed or not S_ISREG(status.st_mode) or not 0 < status.st_size <= room or status.st_ino in watched:
            break
        sizes.append(status.st_size)
        room -= status.st_size
    return sizes


@cython.final
@cython.cclass
class SmallFiles:
    """Reads each whole into a searcher. A file that begins with one of `signatures` is not plain."""

    searcher: Searcher
    signatures: Strings
    buffer: Block

    def __init__(self, searcher: Searcher, signatures: list[bytes]) -> None:
        self.searcher, self.signatures, self.buffer = searcher, pack(signatures, "signature"), zeros(0)

    def search(self, paths: list[bytes], sizes: list[int], otherwise: Callable[[bytes, int], None]) -> None:
        """`otherwise` gets the files that are not plain, readable and of the size expected."""
        names = pack([path + b"\0" for path in paths], "path")
        size_block = zeros(0)
        for size in sizes:
            store64(size_block.extend(8), size)
        expected = cython.cast(pointer[i64], size_block.data)
        directory = LastDirectory()
        index: Size
        with cython.nogil:
            for index in range(names.count):
                if self.searcher.cancelled:
                    break
                name: Bytes = names.data + names.bounds[index]
                length: Size = names.bounds[index + 1] - names.bounds[index] - 1
                if self.read_whole(directory, name, length, expected[index]) and self.is_plain():
                    self.searcher.restart()
                    self.searcher.emit(BEGIN, 0, 0, name, length, cython.NULL, 0)
                    self.searcher.search_window(self.buffer.data, self.buffer.size, 0, self.buffer.size, 0)
                else:
                    with cython.gil:
                        otherwise(paths[index], sizes[index])

    @cfunc
    @nogil
    @exceptval(-1)
    def read_whole(self, directory: LastDirectory, path: Bytes, path_size: Size, size: Size) -> cython.int:
        self.buffer.size = 0
        self.buffer.reserve(size + 1)
        name = cython.cast(cython.p_const_char, path) + directory.enter(path, path_size)
        descriptor: cython.int = openat(directory.descriptor, name, O_RDONLY | O_CLOEXEC)
        if descriptor < 0:
            return False
        self.buffer.size = max(read(descriptor, self.buffer.data, size + 1), 0)  # coming short of this shows the end
        close(descriptor)
        return self.buffer.size == size

    @cfunc
    @nogil
    @exceptval(check=False)
    def is_plain(self) -> cython.bint:
        text, bounds = self.buffer.data, self.signatures.bounds
        for index in range(self.signatures.count):
            length: Size = bounds[index + 1] - bounds[index]
            if length <= self.buffer.size and memcmp(text, self.signatures.data + bounds[index], length) == 0:
                return False
        return True
