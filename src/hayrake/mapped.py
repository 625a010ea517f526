"""`MappedFile`: notices when the file that a loaded matcher lives in is overwritten in place."""

from __future__ import annotations

import os

import cython
from cython.cimports.hayrake.base.types import i64
from cython.cimports.posix.stat import fstat, struct_stat
from cython.cimports.posix.unistd import close

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


@cython.final
@cython.cclass
class MappedFile:
    """`cp new old` changes a mapping under its reader, who would give wrong answers or die of SIGBUS.

    A look at the size and time before and after each call turns that into an error, though it cannot keep a call that
    is under way from crashing.
    """

    def __cinit__(self) -> None:
        self.descriptor = -1

    def __init__(self, name: str, descriptor: cython.int, is_intact: Callable[[], bool]) -> None:
        self.name, self.is_intact, self.descriptor = name, is_intact, os.dup(descriptor)
        status = os.fstat(descriptor)
        self.size, self.modified = status.st_size, status.st_mtime_ns

    def verify(self) -> cython.int:
        status = cython.declare(struct_stat)
        if fstat(self.descriptor, cython.address(status)) == 0 and status.st_size == self.size:
            modified: i64 = status.st_mtim.tv_sec * 1_000_000_000 + status.st_mtim.tv_nsec
            if modified == self.modified or self.is_intact():  # it may only have been touched
                self.modified = modified
                return 0
        raise ValueError(
            f"{self.name} was overwritten after this matcher was loaded from it: load it again. "
            "To replace a file that is in use, save to it or rename another over it"
        )

    def __dealloc__(self) -> None:
        if self.descriptor >= 0:
            close(self.descriptor)


def check(file: MappedFile | None) -> cython.int:
    """Call this before and after reading a matcher's patterns or tables."""
    return 0 if file is None else file.verify()
