"""`Worker`: one thread's memory, and the loop that takes a `Part` of a source through the finder chunk by chunk."""

from __future__ import annotations

import os

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.types import PADDING, Size
from cython.cimports.hayrake.engines.layout import LOOKAHEAD
from cython.cimports.hayrake.scan.chunk import Chunk
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.layout import COUNT, Span
from cython.cimports.hayrake.scan.sinks import Sink
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.libc.errno import EINTR, errno
from cython.cimports.posix.unistd import pread

# Enough to make the system call cheap, and little enough that the text is still in cache when it is searched.
READ_SIZE = cython.declare(Size, 256 << 10)
# Bytes that take longer to copy than to search as a chunk of their own.
LEAST_IN_PLACE = cython.declare(Size, 4096)


@cython.final
@cython.cclass
class Part:
    """The starts from `start` to `stop`, and what was found in those up to `reached`."""

    def __init__(self) -> None:
        self.spans = zeros(0)

    def deliver(self, source: Source, sink: Sink) -> cython.int:
        sink.total += self.total
        count: Size = self.spans.size // cython.sizeof(Span)
        sink.accept(cython.cast(pointer[Span], self.spans.data), count, source.origin + self.reached)
        source.start = self.reached
        return 0


@cython.final
@cython.cclass
class Worker:
    def __init__(self, finder: Finder, chunk_size: Size) -> None:
        self.finder, self.chunk_size = finder, chunk_size
        self.chunk, self.workspace, self.part = Chunk(finder.rule), finder.new_workspace(), Part()
        self.window, self.window_memory = Source(), zeros(0)

    def search(self, source: Source, part: Part, want: cython.int, room: Size) -> cython.int:
        """Fill the part, stopping early once it has `room` spans."""
        part.spans.size = part.total = 0
        if source.file < 0:
            part.reached = self.search_memory(source, part.start, part.stop, part, want, room)
            return 0
        part.reached = part.start
        while part.reached < part.stop and part.spans.size < room * cython.sizeof(Span):
            stop: Size = min(part.reached + max(READ_SIZE, self.chunk_size), part.stop)
            first: Size = max(part.reached - self.finder.rule.before, 0)
            self.read_window(source, first, min(stop + self.finder.rule.after + PADDING, source.length))
            end: Size = min(stop - first, self.window.length)
            reached = self.search_memory(self.window, part.reached - first, end, part, want, room)
            part.reached = first + reached if reached < end else stop
        return 0

    def search_memory(self, source: Source, start: Size, stop: Size, part: Part, want: cython.int, room: Size) -> Size:
        # A chunk that ends any later is copied, to pad it.
        last_in_place: Size = source.length - self.finder.rule.after - PADDING
        while start < stop:
            found: Size = part.spans.size // cython.sizeof(Span)
            if found >= room:
                break
            end: Size = min(start + self.chunk_size, stop)
            if start + LEAST_IN_PLACE < last_in_place < end:
                end = last_in_place - 3  # a cut may move on, to miss a character
            self.chunk.load(source, start, end)
            # While the engine reads a copy, memory would be idle: have it fetch the source of the next copy.
            copied: cython.bint = self.finder.rule.folder is not None and not source.width
            self.workspace.lookahead = source.data + end - self.chunk.text if copied else LOOKAHEAD
            if want == COUNT:
                part.total += self.finder.count(self.chunk, part.spans, self.workspace)
            else:
                reached = self.finder.find(self.chunk, want, room - found, part.spans, self.workspace)
                added: Size = part.spans.size // cython.sizeof(Span) - found
                self.chunk.restore(cython.cast(pointer[Span], part.spans.data) + found, added, source.origin)
                if reached < self.chunk.starts:
                    return self.chunk.unit_at(reached)
            start = end
        return start

    def read_window(self, source: Source, start: Size, stop: Size) -> cython.int:
        """Reading, unlike mapping, survives a file that shrinks."""
        self.window_memory.reserve(stop - start)
        length: Size = 0
        while start + length < stop:
            got: Size = pread(source.file, self.window_memory.data + length, stop - start - length, start + length)
            if got == 0:
                break
            if got > 0:
                length += got
            elif errno != EINTR:
                code: cython.int = errno
                with cython.gil:
                    raise OSError(code, os.strerror(code))
        self.window.data, self.window.length, self.window.origin = (
            self.window_memory.data,
            length,
            source.origin + start,
        )
        return 0
