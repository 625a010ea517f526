# mypy: no-strict-optional
"""`LineSearcher`: selects lines as grep does, and reports only those that might be printed."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import INVALID, Bytes, Size, i64, load64, store64, u32, u64
from cython.cimports.hayrake.base.unicode import decode
from cython.cimports.hayrake.jobs.layout import (
    ADVANCE,
    BINARY,
    CONTEXT,
    COUNTED,
    GARBLED_SELECTED,
    RETURN,
    SELECTED,
    Stretch,
)
from cython.cimports.hayrake.jobs.searcher import Searcher, after_last_byte, is_byte_order_mark, next_byte
from cython.cimports.hayrake.scan.layout import LONGEST, Span
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.scan.words import WordTest
from cython.cimports.hayrake.simd.text import count_byte

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.jobs.line_rules import LineRules


@cfunc
@nogil
@exceptval(check=False)
def valid_length(text: Bytes, size: Size) -> Size:
    """How much of the text is valid UTF-8."""
    character = cython.declare(u32)
    at: Size = 0
    while at < size:
        if at + 32 <= size:
            bits: u64 = load64(text + at) | load64(text + at + 8) | load64(text + at + 16) | load64(text + at + 24)
            if not bits & cython.cast(u64, 0x8080808080808080):
                at += 32
                continue
        stop: Size = min(at + 32, size)
        while at < stop:
            if text[at] < 128:
                at += 1
                continue
            length: Size = decode(text + at, size - at, cython.address(character))
            if character >= INVALID or 0xD800 <= character < 0xE000:
                return at
            at += length
    return size


@cython.final
@cython.cclass
class LineSearcher(Searcher):
    """Lines are settled within a window, so matches are selected here. Positions count from the start of `lines`."""

    invert: cython.bint
    whole_line: cython.bint
    trims_lines: cython.bint
    prints: cython.bint
    prints_runs: cython.bint
    keeps_spans: cython.bint
    checks_encoding: cython.bint
    counts_binary: cython.bint
    skips_binary: cython.bint
    has_empty_pattern: cython.bint
    words: WordTest  # for the empty pattern
    lines_before: i64
    lines_after: i64
    enough: i64
    field_break: cython.int

    source: Source
    quiet: cython.bint  # the lines in hand are only counted
    selected: i64  # lines, since the restart
    hits: Block  # stretches of lines that match
    hit_lines: i64
    hit_stop: Size
    spans: Block
    next_span: Size
    valid_stop: Size  # the lines before this that matter are known to be valid
    bounds: Block
    copy: Block

    def __init__(self, matcher: Any, rules: LineRules) -> None:
        self.whole_line, self.trims_lines, self.keeps_spans = rules.whole_line, rules.trims_lines, rules.needs_matches
        chooses: cython.bint = rules.needs_matches and not rules.whole_line
        super().__init__(matcher, matcher._replace_want if chooses else LONGEST, rules.terminator)
        self.selects, self.whole_lines, self.before, self.after = chooses, True, 0, 0
        self.invert, self.prints, self.numbers_lines = rules.invert, rules.prints, rules.numbers_lines
        self.lines_before, self.lines_after, self.enough = rules.before, rules.after, rules.enough
        self.prints_runs, self.field_break = rules.prints_runs, rules.field_break
        self.checks_encoding = rules.binary_files != "text" and rules.prints_text
        self.nul_ends_line = rules.binary_files != "text" and rules.terminator != 0
        self.head_size = 96 << 10  # how far GNU grep looks for a NUL before it prints anything
        self.counts_binary, self.skips_binary = not rules.prints, rules.binary_files == "without-match"
        self.has_empty_pattern = rules.has_empty_pattern
        if rules.has_empty_pattern and matcher._options.whole_words:
            self.words = WordTest(matcher._options.word_rule, matcher._options.extra_word_chars, True, False)
        self.source = Source()
        self.hits, self.spans, self.bounds, self.copy = zeros(0), zeros(0), zeros(0), zeros(0)

    @cfunc
    @nogil
    @exceptval(check=False)
    def restart(self) -> cython.void:
        self.satisfied, self.selected = False, 0

    @cfunc
    @nogil
    @exceptval(-1)
    def examine(self) -> cython.int:
        data, start, stop = self.window.data, self.window.start, self.window.stop
        clean: Size = stop
        if self.nul_ends_line:
            head: Size = min(self.window.length, self.head_size) if self.window.origin + start == 0 else 0
            nul: Size = next_byte(data, start, max(stop, head), 0)
            if nul < max(stop, head):
                clean = start if nul < head else after_last_byte(data, start, nul, self.terminator)
        self.select(data + start, clean - start, not self.prints)
        if clean < stop:
            self.select_binary(data + clean, stop - clean)
        if self.numbers_lines:
            self.mark(ADVANCE, self.window.origin + stop, self.line_at(stop))
        self.satisfied |= self.selected >= self.enough
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def select_binary(self, text: Bytes, size: Size) -> cython.int:
        """In a binary file grep ends lines at NULs too, and prints none."""
        self.mark(BINARY, 0, 0)
        if self.skips_binary:
            self.satisfied = True
            return 0
        self.copy.size = 0
        copy = self.copy.extend(size)
        terminator: cython.int = self.terminator
        for index in range(size):
            copy[index] = text[index] if text[index] else terminator
        earlier: i64 = self.selected
        self.select(copy, size, True)
        self.satisfied |= self.selected > earlier and not self.counts_binary
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def select(self, text: Bytes, size: Size, quiet: cython.bint) -> cython.int:
        if not size:
            return 0
        self.source.data, self.source.length, self.source.start, self.source.stop = text, size, 0, size
        self.quiet = quiet
        self.hits.size = self.spans.size = self.hit_lines = self.hit_stop = self.next_span = self.valid_stop = 0
        if self.crosses_lines or self.field_break:
            self.split_rows()
        self.scan(self.source)
        if self.has_empty_pattern:
            self.add_empty_matches()
        selected: i64 = self.hit_lines
        if self.invert:
            selected = count_byte(text, size - 1, self.terminator) + 1 - selected
        self.selected += selected
        if quiet:
            return self.mark(COUNTED, 0, selected) if selected else 0
        hits = cython.cast(pointer[Stretch], self.hits.data)
        position: Size = 0
        for index in range(self.hits.size // cython.sizeof(Stretch)):
            self.report(position, hits[index].start, self.invert)
            position = min(hits[index].stop, size)
            self.report(hits[index].start, position, not self.invert)
        return self.report(position, size, self.invert)

    @cfunc
    @nogil
    @exceptval(-1)
    def split_rows(self) -> cython.int:
        """Make a row of what is to be searched in each line, and another of what lies between two of those."""
        text, size = self.source.data, self.source.length
        self.bounds.size = 0
        position: Size = 0
        while position < size:
            end: Size = next_byte(text, position, size, self.terminator)
            start: Size = self.field_start(position, end)
            store64(self.bounds.extend(8), start)
            store64(self.bounds.extend(8), self.field_end(start, end))
            position = end + 1
        self.source.bounds, self.source.rows = cython.cast(pointer[i64], self.bounds.data), self.bounds.size // 8 - 1
        self.source.start, self.source.stop = self.source.bounds[0], self.source.bounds[self.source.rows]
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def field_start(self, start: Size, end: Size) -> Size:
        """A sequence is the second field of its line. A line with no fields is searched whole."""
        first_break: Size = next_byte(self.source.data, start, end, self.field_break) if self.field_break else end
        return first_break + 1 if first_break < end else start

    @cfunc
    @nogil
    @exceptval(check=False)
    def field_end(self, start: Size, end: Size) -> Size:
        return next_byte(self.source.data, start, end, self.field_break) if self.field_break else end

    @cfunc
    @nogil
    @exceptval(-1)
    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        text, size = self.source.data, self.source.length
        keeps_spans: cython.bint = self.keeps_spans and not self.quiet
        for index in range(count):
            start: Size = spans[index].start
            if start < self.hit_stop and not keeps_spans:
                continue
            if (self.whole_line or self.source.rows) and not self.counts(start, spans[index].end):
                continue
            if keeps_spans:
                cython.cast(pointer[Span], self.spans.extend(cython.sizeof(Span)))[0] = spans[index]
            if start >= self.hit_stop:
                stop: Size = next_byte(text, spans[index].end, size, self.terminator) + 1
                if self.quiet and not self.has_empty_pattern:
                    self.hit_stop, self.hit_lines = stop, self.hit_lines + 1
                else:
                    self.add_hit(after_last_byte(text, self.hit_stop, start, self.terminator), stop)
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def counts(self, start: Size, end: Size) -> cython.bint:
        """Whether a match lies in a searched row, and fills it if it has to."""
        text, size = self.source.data, self.source.length
        first: Size = start  # of the line, if the match fills it
        if self.trims_lines:
            first -= 3 * (start >= 3 and is_byte_order_mark(text + start - 3))
            end += end < size and text[end] == RETURN
        if not self.source.rows:
            opens: cython.bint = first == 0 or text[first - 1] == self.terminator
            return opens and (end == size or text[end] == self.terminator)
        bounds = self.source.bounds
        row: Size = 0
        past: Size = self.source.rows
        while past - row > 1:
            middle: Size = (row + past) // 2
            row, past = (middle, past) if bounds[middle] <= start else (row, middle)
        return row % 2 == 0 and (not self.whole_line or (first == bounds[row] and end == bounds[row + 1]))

    @cfunc
    @nogil
    @exceptval(-1)
    def add_hit(self, start: Size, stop: Size) -> cython.int:
        if not self.hits.size or start > self.hit_stop:
            cython.cast(pointer[Stretch], self.hits.extend(cython.sizeof(Stretch))).start = start
        (cython.cast(pointer[Stretch], self.hits.data + self.hits.size) - 1).stop = stop
        self.hit_stop, self.hit_lines = stop, self.hit_lines + 1
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def add_empty_matches(self) -> cython.int:
        """Go through the lines again for the empty pattern, which no matcher holds."""
        count: Size = self.hits.size // cython.sizeof(Stretch)
        self.bounds.size = 0
        self.bounds.append(self.hits.data, self.hits.size)
        hits = cython.cast(pointer[Stretch], self.bounds.data)
        self.hits.size = self.hit_lines = self.hit_stop = 0
        hit: Size = 0
        start: Size = 0
        while start < self.source.length:
            end: Size = next_byte(self.source.data, start, self.source.length, self.terminator)
            hit += hit < count and hits[hit].stop <= start
            if (hit < count and hits[hit].start <= start) or self.matches_empty(start, end):
                self.add_hit(start, end + 1)
            start = end + 1
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def matches_empty(self, start: Size, end: Size) -> cython.int:
        if self.whole_line or self.words is None:
            return start == end or not self.whole_line
        character = cython.declare(u32)
        after_word: cython.bint = False
        while start < end:
            start += decode(self.source.data + start, end - start, cython.address(character))
            in_word: cython.bint = self.words.is_word(character)
            if not in_word and not after_word:
                return True
            after_word = in_word
        return not after_word

    @cfunc
    @nogil
    @exceptval(-1)
    def report(self, start: Size, stop: Size, selected: cython.bint) -> cython.int:
        """Emit a stretch of lines: all if they are selected, and else those near enough to its ends to be context."""
        if selected or start == stop:
            return self.emit_lines(SELECTED, start, stop)
        text = self.source.data
        head: Size = start
        tail: Size = stop
        lines: i64 = 0
        while lines < self.lines_after and head < stop:
            head, lines = min(next_byte(text, head, stop, self.terminator) + 1, stop), lines + 1
        lines = 0
        while lines < self.lines_before and tail > head:
            tail, lines = after_last_byte(text, head, tail - 1, self.terminator), lines + 1
        self.emit_lines(CONTEXT, start, head)
        return self.emit_lines(CONTEXT, tail, stop)

    @cfunc
    @nogil
    @exceptval(-1)
    def emit_lines(self, kind: cython.int, start: Size, stop: Size) -> cython.int:
        text = self.source.data
        spans = cython.cast(pointer[Span], self.spans.data)
        span_count: Size = self.spans.size // cython.sizeof(Span)
        offset: i64 = self.window.origin + self.window.start
        while start < stop:
            if start >= self.valid_stop:
                self.valid_stop = start + valid_length(text + start, stop - start) if self.checks_encoding else stop
            end: Size = after_last_byte(text, start, self.valid_stop, self.terminator) - 1 if self.prints_runs else -1
            if end < start:
                end = next_byte(text, start, stop, self.terminator)
            while self.next_span < span_count and spans[self.next_span].start < start:
                self.next_span += 1
            first: Size = self.next_span
            while self.next_span < span_count and spans[self.next_span].start < end:
                spans[self.next_span].start -= start
                spans[self.next_span].end -= start
                self.next_span += 1
            self.emit(
                kind if end <= self.valid_stop else kind + GARBLED_SELECTED - SELECTED,
                offset + start,
                self.line_at(self.window.start + start),
                text + start,
                end - start,
                spans + first,
                self.next_span - first,
            )
            start = end + 1
        return 0
