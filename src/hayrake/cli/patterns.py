"""From the command line to a Matcher: patterns typed, listed, tabled or saved, and the options."""

from __future__ import annotations

import os

from hayrake.cli.commands import MATCHING
from hayrake.cli.console import UsageError, complain
from hayrake.cli.lists import StringsBuilder
from hayrake.jobs.decoding import Contents, Decoding, open_input
from hayrake.matcher import Matcher
from hayrake.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
            from hayrake.cli.tables import read_table

            self.add_labelled(*read_table(text, name, self.settings.pattern_column, self.settings.label_column))
        elif self.settings.dna and text.removeprefix(b"\xef\xbb\xbf").lstrip()[:1] in (b">", b"@"):
            from hayrake.cli.tables import read_sequences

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


def given_options(settings: Settings) -> dict[str, Any]:
    """The Matcher options that were typed."""
    options = {flag.name: value for flag in MATCHING if (value := getattr(settings, flag.name)) is not None}
    if "word_rule" in options or "extra_word_chars" in options:
        options["whole_words"] = True
    return options


class Recipe:
    """All that a matcher is built from, or else the `saved` one itself. `defaults` are the command's own."""

    def __init__(self, settings: Settings, **defaults: Any) -> None:
        given = given_options(settings)
        self.saved: Matcher | None = None
        self.patterns: Patterns | None = None
        if settings.matcher is None:
            self.patterns = Patterns(settings)
            self.strings, self.labels = self.patterns.strings, self.patterns.labels
            self.has_empty = self.patterns.has_empty
            self.options = checked_options(defaults | given)
            return
        if settings.sources or settings.pattern_column or settings.label_column:
            raise UsageError("--matcher brings its own patterns, so it cannot go with -e, -f or their columns")
        saved = Matcher.load(settings.matcher)
        self.strings, self.labels, self.has_empty = saved._patterns, saved._labels, False
        kept = vars(saved._options) | {"threads": None}
        self.options = checked_options(
            kept | ({} if kept["whole_words"] or "whole_words" not in given else defaults) | given
        )
        self.saved = saved

    def without_empty(self) -> Recipe:
        """For the commands that report matches, to which the empty pattern means nothing."""
        if self.has_empty:
            raise UsageError("a pattern is empty, and would match everywhere")
        return self

    def build(self) -> Matcher:
        """Flags that differ from a saved matcher's options are obeyed, at the cost of building it again."""
        if self.saved and differ_only_in_threads(self.options, self.saved._options):
            return self.saved._tuned(self.options.threads)
        try:
            return Matcher.__new__(Matcher)._assemble(self.strings, self.labels, self.options, {})
        except (ValueError, TypeError) as error:
            raise ValueError(as_flags(self.patterns.locate(str(error)) if self.patterns else str(error))) from None


def differ_only_in_threads(one: Options, other: Options) -> bool:
    return vars(one) | {"threads": None} == vars(other) | {"threads": None}


def checked_options(options: dict[str, Any]) -> Options:
    try:
        return Options(**options)
    except (ValueError, TypeError) as error:
        raise UsageError(as_flags(str(error))) from None


def as_flags(message: str) -> str:
    """The library's message, with its options spelled as they are typed here."""
    for flag in MATCHING:
        message = message.replace(f"{flag.name}=True", f"--{flag.long}")
        if "_" in flag.name or message.startswith(f"{flag.name} must"):
            message = message.replace(flag.name, f"--{flag.long}")
    return message
