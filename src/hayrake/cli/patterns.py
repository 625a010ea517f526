"""`Patterns`: those that are typed on the command line, or read from the lists and tables that it names."""

from __future__ import annotations

import os

from hayrake.cli.console import UsageError, complain
from hayrake.cli.lists import StringsBuilder
from hayrake.jobs.decoding import Contents, Decoding, open_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.base.strings import Strings
    from hayrake.cli.parsing import Settings


class Patterns:
    """Those that the settings give. Without -e, -f or --matcher, it takes the first operand away from them.

    `strings` and `labels` (or None) are for `Matcher._assemble`. The empty pattern is left out, and sets `has_empty`.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.has_empty, self.unicode = settings, False, True
        self.patterns, self.names = StringsBuilder(), StringsBuilder()
        self.labelled = False
        self.lists: list[tuple[range, str, bytes]] = []  # the indexes of each one's patterns, its name and its text
        if not settings.sources and not settings.operands:
            raise UsageError("give a pattern, -e TEXT, -f LIST or --matcher SAVED")
        sources = settings.sources or [("regexp", settings.operands.pop(0))]
        if settings.label_column and not settings.pattern_column:
            raise UsageError("--label-column needs --pattern-column")
        if settings.pattern_column and all(flag != "file" for flag, _ in sources):
            raise UsageError("--pattern-column needs a table, given with -f")
        for flag, value in sources:
            if flag == "file":
                self.add_file(value)
            else:
                self.add_typed(value)
        self.strings = self.patterns.finish(self.unicode)
        self.labels = self.finish_labels() if self.labelled else None

    def add_typed(self, text: str) -> None:
        typed = os.fsencode(text)
        self.unicode &= is_utf8(typed)
        for pattern in typed.split(b"\n"):
            if pattern:
                self.patterns.add(pattern)
            else:
                self.has_empty = True

    def add_file(self, path: str) -> None:
        name = "(standard input)" if path == "-" else path
        text = read_text(path, name, self.settings)
        first = len(self.patterns)
        if self.settings.pattern_column:
            from hayrake.cli.labelled import read_table

            self.add_labelled(*read_table(text, name, self.settings.pattern_column, self.settings.label_column))
        elif self.settings.dna and text.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in (b">", b"@"):
            from hayrake.cli.labelled import read_sequences

            self.add_labelled(*read_sequences(text, name))
        else:
            self.add_list(text, name)
        if len(self.patterns) == first and (text or self.settings.command != "grep"):  # there, empty lists are an idiom
            self.note(f"{name} has no patterns")
        if line := first_decomposed_line(text):
            self.warn(name, line, "this is not in Unicode's usual form (NFC), and may miss text that looks the same")
        self.lists.append((range(first, len(self.patterns)), name, text))

    def add_list(self, text: bytes, name: str) -> None:
        """A space is part of a pattern, as in grep. One that cannot be seen may be a slip, which would hide matches."""
        spaced = self.patterns.add_lines(text, bool(self.settings.dna or self.settings.hex))
        if spaced >= 0 and not self.settings.line_regexp:
            line = len(text[: spaced + 1].splitlines())
            self.warn(name, line, "the space at the edge of this pattern must match too")

    def warn(self, name: str, line: int, message: str) -> None:
        self.note(f"{name}, line {line}: {message} (-s hides this note)")

    def note(self, message: str) -> None:
        if not self.settings.no_messages:
            complain(message)

    def add_labelled(self, patterns: list[str], labels: list[str] | None) -> None:
        if labels is not None:
            self.labelled = True
            self.label_the_rest()
            self.names.add_all(labels)
        self.patterns.add_all(patterns)

    def label_the_rest(self) -> None:
        """Patterns that came with no label are their own."""
        for index in range(len(self.names), len(self.patterns)):
            self.names.add(self.patterns.get(index))

    def finish_labels(self) -> Strings:
        self.label_the_rest()
        return self.names.finish(True)

    def locate(self, message: str) -> str:
        """Turn the library's "pattern 7 ..." into the place where a user can find it."""
        word, number, rest = [*message.split(" ", 2), "", ""][:3]
        if word != "pattern" or not number.isdecimal():
            return message
        pattern = self.patterns.get(int(number))
        for indexes, name, text in self.lists:
            if int(number) in indexes and pattern not in text:  # it is wrapped or quoted there
                return f"{name}: the pattern {rest}"
            if int(number) in indexes:
                lines = text.splitlines()
                line = (
                    lines.index(pattern) if pattern in lines else len(text[: text.index(pattern) + 1].splitlines()) - 1
                )
                return f"{name}, line {line + 1}: the pattern {rest}"
        return f"the pattern {rest}"


def is_utf8(text: bytes) -> bool:
    return text.isascii() or len(text.decode(errors="ignore").encode()) == len(text)


def first_decomposed_line(text: bytes) -> int | None:
    """Text from macOS or a PDF may have a letter and its accent as two characters."""
    if text.isascii():
        return None
    from unicodedata import is_normalized

    if is_normalized("NFC", text.decode()):
        return None
    return next(number for number, line in enumerate(text.splitlines(), 1) if not is_normalized("NFC", line.decode()))


def read_text(path: str, name: str, settings: Settings) -> bytes:
    """A list or table as UTF-8. It is decompressed and decoded as inputs are."""
    with open_input(None if path == "-" else path) as file:
        contents = Contents(file, name, Decoding(encoding=settings.pattern_encoding), exact=True)
        text = b"".join(contents.blocks)
    if b"\0" not in text and is_utf8(text):
        return text
    if settings.encoding and not contents.encoding:
        try:
            text = text.decode(settings.encoding).encode()
        except UnicodeError:
            raise ValueError(f"{name}: this is neither UTF-8 nor {settings.encoding}: use --pattern-encoding") from None
        if b"\0" not in text:
            return text
    if text.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{name}: this is a workbook or an archive: save the sheet as CSV, and use --pattern-column")
    line = next(number for number, line in enumerate(text.splitlines(), 1) if b"\0" in line or not is_utf8(line))
    cause = ", as it has a NUL" if is_utf8(text) else ""
    raise ValueError(
        f"{name}, line {line}: this is not UTF-8 text{cause}. Name its encoding (cp1252 or utf-16-le, say) "
        "with --pattern-encoding, or with --encoding if the inputs share it. For binary patterns, use --hex"
    )
