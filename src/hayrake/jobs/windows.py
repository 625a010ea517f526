# mypy: no-strict-optional
"""`FileWindows`: reads part of a large, plain file into a searcher, without the GIL."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import PADDING, Size, i64
from cython.cimports.hayrake.jobs.searcher import Searcher, next_byte
from cython.cimports.libc.errno import EINTR, errno
from cython.cimports.posix.unistd import pread

# Enough to make the system call cheap, and little enough that the text is still in cache when it is searched.
WINDOW_SIZE = cython.declare(Size, 256 << 10)
# Read this much more at first, in the hope that it finishes the last line.
LINE_SLACK = cython.declare(Size, 1024)


@cython.final
@cython.cclass
class FileWindows:
    searcher: Searcher
    buffer: Block
    descriptor: cython.int
    origin: i64  # where the buffer begins in the file
    file_size: i64
    error: cython.int

    def __init__(self, searcher: Searcher) -> None:
        self.searcher, self.buffer = searcher, zeros(0)

    def search_range(self, descriptor: cython.int, size: i64, start: i64, stop: i64) -> cython.int:
        """Search the matches or lines that start from `start` to `stop`, in the first `size` bytes of a file.

        Return the number of the error that ended the reading, or zero.
        """
        self.descriptor, self.file_size, self.error = descriptor, size, 0
        with cython.nogil:
            if start and self.searcher.whole_lines:
                start = self.first_line(start, stop)
            while start < min(stop, self.file_size) and not self.searcher.satisfied and not self.searcher.cancelled:
                start = self.search_window(start, min(start + max(WINDOW_SIZE, 4 * self.searcher.after), stop))
        return self.error

    @cfunc
    @nogil
    @exceptval(-1)
    def first_line(self, start: i64, stop: i64) -> i64:
        """Where the first line from `start` begins, or `stop` if none does before that."""
        step: Size = LINE_SLACK
        while start < min(stop, self.file_size):
            self.origin, self.buffer.size = start - 1, 0
            self.fill(min(start - 1 + step, stop))
            end: Size = self.line_end(0)
            if end < self.buffer.size:
                return start + end
            start, step = start + step, WINDOW_SIZE
        return stop

    @cfunc
    @nogil
    @exceptval(-1)
    def search_window(self, start: i64, stop: i64) -> i64:
        """Return where the window ended, which for whole lines may be past `stop`."""
        self.origin, self.buffer.size = max(start - self.searcher.before, 0), 0
        self.fill(max(stop + self.searcher.after + PADDING + LINE_SLACK, self.searcher.head_size if start == 0 else 0))
        end: Size = min(stop - self.origin, self.buffer.size)
        if end <= start - self.origin:  # the file has shrunk
            return stop
        if self.searcher.whole_lines:
            end = self.line_end(end - 1)
            while end == self.buffer.size and self.origin + end < self.file_size:
                self.fill(self.origin + end + WINDOW_SIZE)
                end = self.line_end(end)
            end = min(end + 1, self.buffer.size)
            self.fill(self.origin + end + self.searcher.after)
        self.searcher.search_window(self.buffer.data, self.buffer.size, start - self.origin, end, self.origin)
        return self.origin + end

    @cfunc
    @nogil
    @exceptval(check=False)
    def line_end(self, position: Size) -> Size:
        end: Size = next_byte(self.buffer.data, position, self.buffer.size, self.searcher.terminator)
        return next_byte(self.buffer.data, position, end, 0) if self.searcher.nul_ends_line else end

    @cfunc
    @nogil
    @exceptval(-1)
    def fill(self, offset: i64) -> cython.int:
        """Extend the buffer to `offset` in the file. A file that shrinks just ends early."""
        wanted: Size = min(offset, self.file_size) - self.origin
        self.buffer.reserve(wanted)
        while self.buffer.size < wanted:
            size: Size = self.buffer.size
            got: Size = pread(self.descriptor, self.buffer.data + size, wanted - size, self.origin + size)
            if got > 0:
                self.buffer.size += got
            elif got == 0 or errno != EINTR:
                self.file_size, self.error, wanted = self.origin + size, errno if got else 0, size
        return 0
