# mypy: no-strict-optional
"""`LinePrinter`: grep's output, byte for byte."""

from __future__ import annotations

import os

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.strings import Strings, pack
from cython.cimports.hayrake.base.types import Bytes, Size, i64, u8
from cython.cimports.hayrake.cli.layout import (
    CONTEXT_MATCH_COLOUR,
    NAME_COLOUR,
    NUMBER_COLOUR,
    OFFSET_COLOUR,
    SELECTED_MATCH_COLOUR,
    SEPARATOR_COLOUR,
)
from cython.cimports.hayrake.cli.printer import Printer, write_bytes, write_number, write_string
from cython.cimports.hayrake.jobs.layout import BINARY, COUNTED, GARBLED_SELECTED, NEWLINE, SELECTED, Entry
from cython.cimports.hayrake.jobs.receiver import spans_of, text_of
from cython.cimports.hayrake.jobs.searcher import entry_size
from cython.cimports.hayrake.scan.layout import EVERY
from cython.cimports.libc.string import memmove

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.cli.grep import LineStyle
    from hayrake.cli.session import Session
    from hayrake.jobs.line_rules import LineRules

# What GREP_COLORS calls the things that have a colour.
COLOURED = ("ms", "mc", "fn", "ln", "bn", "se")
COLON = cython.declare(u8, ord(":"))
DASH = cython.declare(u8, ord("-"))


@cython.final
@cython.cclass
class LinePrinter(Printer):
    tell: Any
    shows_name: cython.bint
    shows_number: cython.bint
    shows_offset: cython.bint
    only_matching: cython.bint
    null_after_name: cython.bint
    shows_count: cython.bint
    lists_matching: cython.bint
    lists_others: cython.bint
    quits: cython.bint
    prints: cython.bint
    invert: cython.bint
    skips_binary: cython.bint
    terminator: u8
    field_break: u8
    most: i64
    before: i64
    after: i64
    separator: Block  # between groups of lines, if there is context
    colours: Strings  # what switches each colour on, then what switches it off
    coloured: cython.bint

    count: i64  # of the lines selected in this input
    binary: cython.bint
    withheld: cython.bint  # a line that was due is not text
    owed: i64  # lines of context after the last selected one
    printed_to: i64  # the offset just past the last line printed
    selected_to = cython.declare(i64, visibility="readonly")
    held: Block  # the latest entries that were not printed, from `held_start`
    held_start: Size
    held_count: i64

    def __init__(self, rules: LineRules, style: LineStyle, session: Session) -> None:
        super().__init__(EVERY, session.write, session.complain)
        self.tell = session.tell
        self.prints, self.invert, self.before, self.after = rules.prints, rules.invert, rules.before, rules.after
        self.terminator, self.field_break = rules.terminator, rules.field_break
        self.shows_number, self.skips_binary = rules.numbers_lines, rules.binary_files == "without-match"
        self.shows_name, self.shows_offset, self.only_matching = style.names, style.offsets, style.only_matching
        self.null_after_name, self.most = style.null_after_name, style.most
        self.shows_count, self.quits = style.summary == "count", style.summary == "quiet"
        self.lists_matching, self.lists_others = style.summary == "matching", style.summary == "others"
        codes = [os.fsencode(style.colours.get(name, "")) for name in COLOURED]
        switches = [code and switch for code in codes for switch in (b"\33[" + code + b"m\33[K", b"\33[m\33[K")]
        self.colours, self.coloured = pack(switches, "colour"), any(codes)
        self.held = zeros(0)
        if style.separator is not None:
            line = switches[2 * SEPARATOR_COLOUR] + style.separator + switches[2 * SEPARATOR_COLOUR + 1] + b"\n"
            self.separator = pack([line], "separator").text

    @cfunc
    @nogil
    @exceptval(-1)
    def begin_input(self) -> cython.int:
        self.count = self.owed = self.held.size = self.held_start = self.held_count = 0
        self.binary = self.withheld = False
        self.printed_to = self.selected_to = -1
        self.input_done = self.most == 0
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def end_input(self) -> cython.int:
        out = self.room(self.name.size + 2 * self.colours.text.size + 32)
        if self.shows_count:
            out = write_number(self.write_name(out, COLON) if self.shows_name else out, self.count)
            out[0] = NEWLINE
            self.commit(out + 1)
        elif self.lists_matching if self.count else self.lists_others:
            out = self.paint(out, NAME_COLOUR, self.name.data, self.name.size)
            out[0] = 0 if self.null_after_name else NEWLINE
            self.commit(out + 1)
        if self.withheld and not self.skips_binary:
            with cython.gil:
                self.flush()
                self.tell(f"{os.fsdecode(bytes(self.name))}: binary file matches")
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def handle(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        selected: cython.bint = entry.kind in (SELECTED, GARBLED_SELECTED)
        if entry.kind == BINARY:
            self.binary = True
            if self.skips_binary:
                self.total -= self.count
                self.count, self.input_done = 0, True
        elif entry.kind == COUNTED or (selected and self.binary):
            self.add_count(entry.number if entry.kind == COUNTED else 1)
        elif self.binary:
            pass
        elif selected and self.count < self.most:
            self.print_selected(entry)
        elif self.owed:
            self.owed -= 1
            self.print_line(entry, self.lines, DASH)
        elif self.before:
            self.hold(entry)
        self.input_done |= self.count == self.most and (self.binary or not self.owed)
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def add_count(self, lines: i64) -> cython.void:
        lines = min(lines, self.most - self.count)
        self.count += lines
        self.total += lines
        self.finished = self.quits
        if self.prints and lines:
            self.withheld = self.input_done = True

    @cfunc
    @nogil
    @exceptval(-1)
    def print_selected(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        first: i64 = (
            cython.cast(pointer[Entry], self.held.data + self.held_start).offset if self.held_count else entry.offset
        )
        if self.separator is not None and self.total and first != self.printed_to:
            self.commit(write_bytes(self.room(self.separator.size), self.separator.data, self.separator.size))
        while self.held_count:
            self.print_line(self.release(), 0, DASH)
        self.count += 1
        self.total += 1
        self.owed, self.selected_to = self.after, entry.offset + entry.size + 1
        return self.print_line(entry, self.lines, COLON)

    @cfunc
    @nogil
    @exceptval(-1)
    def hold(self, entry: pointer[cython.const[Entry]]) -> cython.int:
        """Keep a line in case one of the next few is selected."""
        if self.held_count == self.before:
            self.release()
        if self.held_start > self.held.size // 2:
            self.held.size -= self.held_start
            memmove(self.held.data, self.held.data + self.held_start, self.held.size)
            self.held_start = 0
        position: Size = self.held.size
        self.held.append(entry, entry_size(entry))
        cython.cast(pointer[Entry], self.held.data + position).number += self.lines
        self.held_count += 1
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def release(self) -> pointer[Entry]:
        entry = cython.cast(pointer[Entry], self.held.data + self.held_start)
        self.held_start += entry_size(entry)
        self.held_count -= 1
        return entry

    @cfunc
    @nogil
    @exceptval(-1)
    def print_line(self, entry: pointer[cython.const[Entry]], lines: i64, mark: u8) -> cython.int:
        """`lines` is what to add to the entry's number. `mark` tells a selected line from context."""
        text, spans = text_of(entry), spans_of(entry)
        count: Size = entry.spans if (mark == COLON) != self.invert else 0
        colour: cython.int = SELECTED_MATCH_COLOUR if mark == COLON else CONTEXT_MATCH_COLOUR
        head_size: Size = self.name.size + 4 * self.colours.text.size + 64
        if self.only_matching:
            for index in range(count):
                size: Size = spans[index].end - spans[index].start
                out = self.room(head_size + size)
                out = self.write_head(out, lines + entry.number, entry.offset + spans[index].start, mark)
                out = self.paint(out, colour, text + spans[index].start, size)
                out[0] = self.terminator
                self.commit(out + 1)
        elif entry.kind >= GARBLED_SELECTED:
            self.withheld = True
        else:
            out = self.room(head_size + entry.size + count * 2 * self.colours.longest)
            out = line = self.write_head(out, lines + entry.number, entry.offset, mark)
            copied: Size = 0
            for index in range(count):
                out = write_bytes(out, text + copied, spans[index].start - copied)
                out = self.paint(out, colour, text + spans[index].start, spans[index].end - spans[index].start)
                copied = spans[index].end
            out = write_bytes(out, text + copied, entry.size - copied)
            if self.field_break:
                for index in range(out - line):
                    line[index] = NEWLINE if line[index] == self.field_break else line[index]
            out[0] = self.terminator
            self.commit(out + 1)
        self.printed_to = entry.offset + entry.size + 1
        return 0

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_head(self, out: pointer[u8], lines: i64, offset: i64, mark: u8) -> pointer[u8]:
        if self.shows_name:
            out = self.write_name(out, mark)
        if self.shows_number:
            out = self.write_mark(self.paint_number(out, NUMBER_COLOUR, lines + 1), mark)
        if self.shows_offset:
            out = self.write_mark(self.paint_number(out, OFFSET_COLOUR, offset), mark)
        return out

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_name(self, out: pointer[u8], mark: u8) -> pointer[u8]:
        out = self.paint(out, NAME_COLOUR, self.name.data, self.name.size)
        if not self.null_after_name:
            return self.write_mark(out, mark)
        out[0] = 0
        return out + 1

    @cfunc
    @nogil
    @exceptval(check=False)
    def write_mark(self, out: pointer[u8], mark: u8) -> pointer[u8]:
        out = self.toggle(out, 2 * SEPARATOR_COLOUR)
        out[0] = mark
        return self.toggle(out + 1, 2 * SEPARATOR_COLOUR + 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def paint(self, out: pointer[u8], colour: cython.int, text: Bytes, size: Size) -> pointer[u8]:
        return self.toggle(write_bytes(self.toggle(out, 2 * colour), text, size), 2 * colour + 1)

    @cfunc
    @nogil
    @exceptval(check=False)
    def paint_number(self, out: pointer[u8], colour: cython.int, number: i64) -> pointer[u8]:
        return self.toggle(write_number(self.toggle(out, 2 * colour), number), 2 * colour + 1)

    @cfunc
    @cython.inline
    @nogil
    @exceptval(check=False)
    def toggle(self, out: pointer[u8], index: cython.int) -> pointer[u8]:
        return write_string(out, self.colours, index) if self.coloured else out
