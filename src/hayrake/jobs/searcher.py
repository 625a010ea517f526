# mypy: no-strict-optional
"""`Searcher`: the sink that writes down what it finds in a piece, for a receiver to read in order."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import Bytes, Size, i64, store64
from cython.cimports.hayrake.jobs.layout import ADVANCE, BEGIN, FAILED, FLUSH_SIZE, NEWLINE, Entry, memrchr
from cython.cimports.hayrake.scan.layout import Span
from cython.cimports.hayrake.scan.scanner import Scanner, room_for
from cython.cimports.hayrake.scan.sinks import Sink, open_sink
from cython.cimports.hayrake.scan.source import Source, in_memory
from cython.cimports.hayrake.scan.worker import Worker
from cython.cimports.hayrake.simd.text import count_byte
from cython.cimports.libc.string import memchr, memcpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SMALL_RESULT = cython.declare(Size, 32 << 10)
RESULT_ROOM = cython.declare(Size, 2 * FLUSH_SIZE)
# Fresh memory costs more to fault in than a dense result does to write, so results are used again.
spare_results = cython.declare(list, [])


def recycle(result: Block) -> None:
    """Call this for a result that nothing will read again."""
    if result.capacity == RESULT_ROOM and len(spare_results) < 64:
        spare_results.append(result)


def entry_size(entry: pointer[cython.const[Entry]]) -> Size:
    return cython.sizeof(Entry) + entry.spans * cython.sizeof(Span) + (entry.size + 7 & -8)


def next_byte(text: Bytes, start: Size, stop: Size, value: cython.int) -> Size:
    """The first place from `start` that holds `value`, or else `stop`."""
    found = cython.cast(Bytes, memchr(text + start, value, stop - start))
    return found - text if found else stop


def after_last_byte(text: Bytes, start: Size, stop: Size, value: cython.int) -> Size:
    """One past the last place before `stop` that holds `value`, or else `start`."""
    found = cython.cast(Bytes, memrchr(text + start, value, stop - start))
    return found + 1 - text if found else start


def is_byte_order_mark(text: Bytes) -> cython.bint:
    return text[0] == 0xEF and text[1] == 0xBB and text[2] == 0xBF


@cython.cclass
class Searcher(Sink):
    """One thread's. It is shown *windows*, which own some of an input and see `before` and `after` bytes beyond that.

    whole_lines    a window must own whole lines, which end at `terminator`, and at a NUL if `nul_ends_line`
    crosses_lines  a match may hold a terminator
    head_size      the first window must see this much, if the input has it
    satisfied      nothing later in this input can change the output
    send           takes the result so far whenever it is large, and may wait until there is room for more
    """

    def __init__(self, matcher: Any, want: cython.int, terminator: cython.int = NEWLINE) -> None:
        open_sink(self, want)
        scanner: Scanner = matcher._scanner
        options = matcher._options
        patterns: Block = matcher._patterns.text
        self.before, self.after, self.terminator = scanner.finder.rule.before, scanner.finder.rule.after, terminator
        self.crosses_lines = (
            bool(options.wildcard or options.hex or options.max_mismatches or options.max_edits)
            or next_byte(patterns.data, 0, patterns.size, terminator) < patterns.size
        )
        self.worker, self.window, self.result = Worker(scanner.finder, scanner.chunk_size), Source(), zeros(0)
        self.result.reserve(RESULT_ROOM)

    def begin(self, name: bytes) -> None:
        self.restart()
        self.emit(BEGIN, 0, 0, cython.cast(Bytes, name), len(name), cython.NULL, 0)

    def resume(self) -> None:
        """Prepare for the middle of an input, whose start another searcher may have had."""
        self.restart()

    def fail(self, message: bytes, opened: cython.bint) -> None:
        self.emit(FAILED, 0, not opened, cython.cast(Bytes, message), len(message), cython.NULL, 0)

    def search(self, text: object, start: Size, stop: Size, origin: i64) -> None:
        """Search a window in memory, whose first byte is at `origin` in its input."""
        source = in_memory(text)
        with cython.nogil:
            self.search_window(source.data, source.length, start, stop, origin)

    def drain(self) -> Block:
        """Hand over the result so far."""
        result: Block = self.result
        if result.size < SMALL_RESULT:
            result = zeros(0)
            result.append(self.result.data, self.result.size)
        else:
            self.result = spare_results.pop() if spare_results else zeros(0)
        self.result.size = 0
        self.result.reserve(RESULT_ROOM)
        return result

    def restart(self) -> cython.void:
        self.satisfied = False

    def emit(
        self,
        kind: cython.int,
        offset: i64,
        number: i64,
        text: Bytes,
        size: Size,
        spans: pointer[cython.const[Span]],
        count: Size,
    ) -> cython.int:
        if self.result.size >= FLUSH_SIZE:
            with cython.gil:
                self.send(Searcher.drain(self))
        header = Entry(kind, count, size, offset, number)
        self.last_entry: Size = self.result.size
        total: Size = entry_size(cython.address(header))
        out = self.result.extend(total)
        store64(out + total - 8, 0)  # the padding travels too
        cython.cast(pointer[Entry], out)[0] = header
        if count:
            memcpy(out + cython.sizeof(Entry), spans, count * cython.sizeof(Span))
        if size:
            memcpy(out + cython.sizeof(Entry) + count * cython.sizeof(Span), text, size)
        return 0

    def mark(self, kind: cython.int, offset: i64, number: i64) -> cython.int:
        """Emit an entry with no text. Neighbours of one kind add up, so a barren piece has a tiny result."""
        last = cython.cast(pointer[Entry], self.result.data + self.last_entry)
        if not self.result.size or last.kind != kind:
            return self.emit(kind, offset, number, cython.NULL, 0, cython.NULL, 0)
        last.offset = offset
        last.number += number
        return 0

    def search_window(self, data: Bytes, length: Size, start: Size, stop: Size, origin: i64) -> cython.int:
        self.window.data, self.window.length, self.window.origin = data, length, origin
        self.window.start, self.window.stop = start, stop
        self.counted: Size = start
        self.lines: i64 = 0
        return self.examine()

    def examine(self) -> cython.int:
        """Emit what there is to say about `window`."""
        self.scan(self.window)
        return self.mark(ADVANCE, self.window.origin + self.window.stop, self.line_at(self.window.stop))

    def scan(self, source: Source) -> cython.int:
        """Send the source's matches to `take`."""
        self.total = self.barrier = 0
        self.undecided: cython.bint = False
        while source.start < source.stop and not self.satisfied and not self.cancelled:
            self.worker.part.start, self.worker.part.stop = source.start, source.stop
            self.worker.search(source, self.worker.part, self.want, room_for(self))
            self.worker.part.deliver(source, self)
        return 0

    def line_at(self, position: Size) -> i64:
        """How many lines of the window end before `position`, which must not go back. Zero if nobody asks."""
        position = min(position, self.window.stop)
        if self.numbers_lines and position > self.counted:
            self.lines += count_byte(self.window.data + self.counted, position - self.counted, self.terminator)
            self.counted = position
        return self.lines
