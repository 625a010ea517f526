# cython: binding=True, embedsignature=False, nonecheck=True
"""`Matcher`: the library's front door. It is compiled so that a search of a short string costs no Python call."""

from __future__ import annotations

import os
from itertools import chain

import cython
from cython import cfunc
from cython.cimports.hayrake.base.strings import Strings, pack
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.mapped import MappedFile, check
from cython.cimports.hayrake.replacing import Replacer
from cython.cimports.hayrake.scan.layout import COUNT, EVERY, LONGEST
from cython.cimports.hayrake.scan.matches import Matches
from cython.cimports.hayrake.scan.scanner import SMALL, Scanner
from cython.cimports.hayrake.scan.sinks import Collector, Sink, Tally, open_collector, open_sink, want_of
from cython.cimports.hayrake.scan.source import Source, in_memory
from cython.cimports.hayrake.stream import new_stream

from hayrake.choose import choose_finder
from hayrake.options import MOST_PATTERN_BYTES, MOST_PATTERNS, MOST_TOTAL_BYTES, Options
from hayrake.simd import INSTRUCTION_SET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, Self, overload

    import hayrake  # a user's type checker cannot follow `cython.cimports`
    from hayrake.base.memory import Block
    from hayrake.scan.match import Match
    from hayrake.typing import (
        Algorithm,
        BinaryHaystack,
        BinaryReplacement,
        Column,
        FilePath,
        Flag,
        Haystack,
        Kind,
        Number,
        Replacement,
        Series,
        StrReplacement,
        Text,
        Texts,
        TextsOrNulls,
        WordRule,
    )

modules = cython.declare(dict, {})
BATCH = cython.declare(Size, 1 << 14)  # matches that `find_iter` finds at a time


@cython.cclass
class Matcher:
    """Matcher(patterns, *, labels=None, kind='overlapping', ignore_case=False, whole_words=False, word_rule='text', \
extra_word_chars='', wildcard=None, hex=False, max_mismatches=0, max_edits=0, dna=False, both_strands=False, \
algorithm='auto', threads=None)\n--\n\nFinds many literal patterns at once.

    It is immutable: threads may share one, and it works after `fork`.

    A *haystack* is a `str` (offsets in code points), or a buffer of bytes, a path or a binary file object (offsets in
    bytes). A path is decompressed. Matches come in order of start, end and pattern id.

    Args:
        patterns: all `str` or all bytes-like, and none empty. `str` patterns search bytes as UTF-8.
        labels: one string for each pattern.
        kind: `"overlapping"` reports every occurrence. `"leftmost-longest"` (as `grep -o`), `"leftmost-first"` (as a
            regular expression) and `"earliest-end"` choose among those that overlap.
        ignore_case: Unicode simple case folding for `str` patterns, and ASCII for bytes.
        whole_words: report only matches that begin and end at the edge of a word.
        word_rule: `"strict"` is `grep -w`. `"text"` also lets words run together in Chinese, Japanese, Korean, Thai
            and the like. `"indicator"` keeps host names and addresses whole.
        extra_word_chars: characters to count as part of a word, besides letters, marks, digits and `_`.
        wildcard: a character that matches any one.
        hex: patterns are written like `"4D 5A ?? 00"`.
        max_mismatches: report matches with up to this many characters changed.
        max_edits: report matches with up to this many characters changed, inserted or deleted.
        dna: ignore case, and read IUPAC codes in patterns.
        both_strands: also find reverse complements.
        algorithm: changes the speed, never the answer.
        threads: the most to use. By default `HAYRAKE_THREADS` or every core, when the haystack is large enough.
    """

    __weakref__: object
    _patterns = cython.declare(Strings, visibility="readonly")
    _labels = cython.declare(Strings, visibility="readonly")
    _options: Options = cython.declare(object, visibility="readonly")  # type: ignore[assignment]
    _tables = cython.declare(dict, visibility="readonly")
    _scanner = cython.declare(Scanner, visibility="readonly")
    _want = cython.declare(cython.int, visibility="readonly")
    _replace_want = cython.declare(cython.int, visibility="readonly")
    _file: MappedFile | None
    _idle_sink: Collector | None
    _replacer: Replacer | None
    _pattern_tuple: tuple[Any, ...]
    _label_tuple: tuple[Any, ...]

    def __init__(
        self,
        patterns: Iterable[Text],
        *,
        labels: Iterable[str] | None = None,
        kind: Kind = "overlapping",
        ignore_case: Flag = False,
        whole_words: Flag = False,
        word_rule: WordRule = "text",
        extra_word_chars: str | bytes = "",
        wildcard: str | bytes | None = None,
        hex: Flag = False,
        max_mismatches: Number = 0,
        max_edits: Number = 0,
        dna: Flag = False,
        both_strands: Flag = False,
        algorithm: Algorithm = "auto",
        threads: Number | None = None,
    ) -> None:
        options = Options(
            kind=kind,
            ignore_case=ignore_case,
            whole_words=whole_words,
            word_rule=word_rule,
            extra_word_chars=extra_word_chars,
            wildcard=wildcard,
            hex=hex,
            max_mismatches=max_mismatches,
            max_edits=max_edits,
            dna=dna,
            both_strands=both_strands,
            algorithm=algorithm,
            threads=threads,
        )
        packed = pack(patterns, "pattern", MOST_PATTERNS, MOST_TOTAL_BYTES)
        self._assemble(packed, None if labels is None else pack(labels, "label", MOST_PATTERNS), options, {})

    def _assemble(
        self,
        patterns: Strings,
        labels: Strings | None,
        options: Options,
        tables: dict[str, Block],
        file: MappedFile | None = None,
    ) -> Matcher:
        """Finish a new matcher, building whichever tables are missing."""
        if self._scanner is not None:
            raise TypeError("a Matcher cannot be changed")
        check_patterns(patterns, labels)
        self._patterns, self._labels, self._options, self._tables = patterns, labels, options, tables
        self._file = file
        self._want = want_of(options.kind)
        self._replace_want = LONGEST if self._want == EVERY else self._want
        self._scanner = Scanner(choose_finder(patterns, options, tables), options.threads)
        return self

    def _tuned(self, threads: Number | None, chunk_size: Size = 0) -> Matcher:
        """The same matcher with other threads or a fixed size of chunk, without building it again."""
        options = Options(**{**vars(self._options), "threads": threads})
        other: Matcher = Matcher.__new__(Matcher)
        other._patterns, other._labels, other._options, other._tables = (
            self._patterns,
            self._labels,
            options,
            self._tables,
        )
        other._want, other._replace_want, other._file = self._want, self._replace_want, self._file
        other._scanner = Scanner(self._scanner.finder, options.threads, chunk_size)
        return other

    @property
    def patterns(self) -> tuple[Any, ...]:
        """The patterns, as `str` or `bytes`. A match's `pattern_id` is an index into this."""
        if self._pattern_tuple is None:
            check(self._file)
            self._pattern_tuple = tuple(self._patterns)
        return self._pattern_tuple

    @property
    def labels(self) -> tuple[str, ...] | None:
        """The label of each pattern, or None if none were given."""
        if self._label_tuple is None and self._labels is not None:
            check(self._file)
            self._label_tuple = tuple(self._labels)
        return self._label_tuple

    def find_all(self, haystack: Haystack) -> hayrake.Matches:
        """All the matches."""
        return self.collect(haystack, 1 << 62)

    def find_iter(self, haystack: Haystack) -> Iterator[Match]:
        """The matches of `find_all`, found as they are needed and in bounded memory."""
        if isinstance(haystack, (str, bytes)) and len(haystack) <= SMALL:  # being lazy would cost more than the search
            matches = self.collect(haystack, BATCH)
            if matches.count < BATCH:
                return iter(matches)
        return chain.from_iterable(self._batches(self._sources(haystack)))

    def find(self, haystack: Haystack) -> Match | None:
        """The first match, or None. It stops there."""
        matches = self.collect(haystack, 1)
        return matches.match_at(0) if matches.count else None

    def contains(self, haystack: Haystack) -> bool:
        """Whether there is any match. It stops at the first."""
        sink = open_sink(Sink.__new__(Sink), LONGEST)
        sink.limit = 1
        self.run(haystack, sink)
        return sink.total > 0

    def count(self, haystack: Haystack) -> int:
        """How many matches there are. None is stored."""
        sink = open_sink(Sink.__new__(Sink), COUNT if self._want == EVERY else self._want)
        self.run(haystack, sink)
        return sink.total

    def count_by_pattern(self, haystack: Haystack) -> list[int]:
        """How many matches each pattern has, in the order of `patterns`."""
        sink = Tally(self._want, self._patterns.count)
        self.run(haystack, sink)
        return sink.tolist()

    if TYPE_CHECKING:

        @overload
        def replace(self, haystack: str, new: StrReplacement) -> str: ...
        @overload
        def replace(self, haystack: BinaryHaystack, new: BinaryReplacement) -> bytes: ...

    def replace(self, haystack: Haystack, new: Replacement) -> Any:
        """The haystack with its matches replaced, in one pass: a `str` for a `str`, and else `bytes`.

        `new` is one string for all patterns, a sequence with one for each, a mapping from pattern (those left out stay
        as they are), or a function of `(match, matched_text)`. An overlapping matcher replaces leftmost-longest.
        """
        self.takes(haystack)
        replacer = self._replacer
        if replacer is None or not replacer.suits(new):
            replacer = Replacer(self, new)
            self._replacer = None if callable(new) else replacer
        result = replacer.apply(self, self._scanner, self.new_collector(self._replace_want), haystack)
        check(self._file)
        return result

    if TYPE_CHECKING:

        @overload
        def contains_rows(self, column: Texts) -> list[bool]: ...
        @overload
        def contains_rows(self, column: TextsOrNulls) -> list[bool | None]: ...
        @overload
        def contains_rows(self, column: Series) -> Series: ...
        @overload
        def contains_rows(self, column: Column) -> Any: ...

    def contains_rows(self, column: Column) -> Any:
        """Whether each row of a column has a match.

        A *column* is a list of strings, or a NumPy, pandas, Polars or Arrow column. The result is the same kind of
        container, with the same index and name, and a null row gives null. No match spans two rows.
        """
        return self.on_rows("count_rows", (column, True))

    if TYPE_CHECKING:

        @overload
        def count_rows(self, column: Texts) -> list[int]: ...
        @overload
        def count_rows(self, column: TextsOrNulls) -> list[int | None]: ...
        @overload
        def count_rows(self, column: Series) -> Series: ...
        @overload
        def count_rows(self, column: Column) -> Any: ...

    def count_rows(self, column: Column) -> Any:
        """How many matches each row of a column has. See `contains_rows`."""
        return self.on_rows("count_rows", (column, False))

    def find_all_rows(self, column: Column) -> hayrake.Matches:
        """The matches in all rows of a column. `Matches.rows` has each one's position, and offsets count within it."""
        return self.on_rows("find_all_rows", (column,))

    if TYPE_CHECKING:

        @overload
        def replace_rows(self, column: Sequence[str], new: StrReplacement) -> list[str]: ...
        @overload
        def replace_rows(self, column: Sequence[str | None], new: StrReplacement) -> list[str | None]: ...
        @overload
        def replace_rows(self, column: Sequence[bytes], new: BinaryReplacement) -> list[bytes]: ...
        @overload
        def replace_rows(self, column: Series, new: Replacement) -> Series: ...
        @overload
        def replace_rows(self, column: Column, new: Replacement) -> Any: ...

    def replace_rows(self, column: Column, new: Replacement) -> Any:
        """A column with `replace` done on each row. See `contains_rows`."""
        return self.on_rows("replace_rows", (column, new))

    def stream(self) -> hayrake.Stream:
        """Start a search whose haystack arrives in chunks."""
        return new_stream(self, self._scanner, self._want, self._file)

    def save(self, path: FilePath) -> None:
        """Write the matcher to a file for `load`. If that fails, any old file stays whole."""
        from hayrake.saved import save

        save(self, path)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a saved matcher. A large one is mapped, so that processes share one copy.

        A file that is damaged, too new or no saved matcher raises a `ValueError` that says which.
        """
        from hayrake.saved import load

        return load(cls, path)

    def __reduce__(self) -> tuple[Any, ...]:
        from hayrake.saved import serialise, unpickle

        return unpickle, (type(self), b"".join(serialise(self, False))), getattr(self, "__dict__", None)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def explain(self) -> str:
        """The engine, instruction set, threads and memory in use, for people to read."""
        check(self._file)
        blocks = [*self._tables.values(), self._patterns.text, self._patterns.offsets]
        blocks += [] if self._labels is None else [self._labels.text, self._labels.offsets]
        memory = sum(map(len, blocks)) + self._scanner.finder.memory()
        threads = self._scanner.threads
        return (
            f"patterns: {self._patterns.count:,}, of {self._patterns.shortest:,} to {self._patterns.longest:,} bytes\n"
            f"engine: {self._scanner.finder.describe()}\n"
            f"instruction set: {INSTRUCTION_SET}\n"
            f"threads: {'up to ' if threads > 1 else ''}{threads}\n"
            f"memory: {memory:,} bytes"
        )

    def __repr__(self) -> str:
        check(self._file)
        count: Size = self._patterns.count
        firsts = [self._patterns[index] for index in range(min(count, 3))]
        shown = [f"{pattern[:40]!r}{'...' if len(pattern) > 40 else ''}" for pattern in firsts]
        shown += [f"... {count:,} patterns"] if count > 3 else []
        options = "".join([f", {name}={value!r}" for name, value in self._options.changed().items()])
        return f"Matcher([{', '.join(shown)}]{options})"

    @cfunc
    def new_collector(self, want: cython.int) -> Collector:
        return open_collector(Collector.__new__(Collector), want, self._scanner.finder)

    @cython.final
    @cfunc
    def collect(self, haystack: object, limit: Size) -> Matches:
        """Making a sink would be much of the cost of a short search, so one is kept."""
        sink = self.new_collector(self._want) if self._idle_sink is None else self._idle_sink
        self._idle_sink = None
        open_sink(sink, self._want).limit = limit
        self.run(haystack, sink)
        matches = sink.drain()
        self._idle_sink = sink
        return matches

    def _check_file(self) -> cython.int:
        return check(self._file)

    def _check_text(self, text: object) -> cython.bint:
        return self.takes(text)

    @cython.final
    @cfunc
    def takes(self, text: object) -> cython.bint:
        check(self._file)
        return self._scanner.takes(text)

    def _sources(self, haystack: object, in_memory_only: cython.bint = False) -> Iterable[Source]:
        if self.takes(haystack):
            return [in_memory(haystack)]
        if not isinstance(haystack, os.PathLike) and not hasattr(haystack, "read"):
            raise TypeError(
                f"a haystack must be a str, a buffer, a path or a binary file, not {type(haystack).__name__}"
            )
        return loaded("hayrake.sources.files").file_sources(self._scanner, haystack, in_memory_only)

    @cython.final
    @cfunc
    def run(self, haystack: object, sink: Sink) -> cython.int:
        if self.takes(haystack):
            self._scanner.scan(in_memory(haystack), sink)
            return check(self._file)
        for source in self._sources(haystack):
            check(self._file)
            self._scanner.scan(source, sink)
            if sink.total >= sink.limit:
                break
        return check(self._file)

    @cfunc
    def on_rows(self, name: str, arguments: tuple[Any, ...]) -> Any:
        result = getattr(loaded("hayrake.rows"), name)(self, *arguments)
        check(self._file)
        return result

    def _batches(self, sources: Iterable[Source]) -> Iterator[Matches]:
        source: Source
        sink = self.new_collector(self._want)
        sink.limit = 1
        for source in sources:
            while source.start < source.stop:
                check(self._file)
                self._scanner.scan(source, sink)
                check(self._file)
                if sink.total:
                    sink.limit = min(16 * sink.limit, BATCH)
                    yield sink.drain()


@cfunc
def loaded(name: str) -> Any:
    """A module that most programs never need. An import statement would cost as much as a short search."""
    if name not in modules:
        modules[name] = __import__(name, fromlist=["__name__"])
    return modules[name]


@cfunc
def check_patterns(patterns: Strings, labels: Strings | None) -> cython.int:
    if patterns.count > MOST_PATTERNS or patterns.text.size > MOST_TOTAL_BYTES:
        raise ValueError(f"a matcher holds at most {MOST_PATTERNS:,} patterns, of {MOST_TOTAL_BYTES:,} bytes in all")
    if patterns.count and not 0 < patterns.shortest <= patterns.longest <= MOST_PATTERN_BYTES:
        for index in range(patterns.count):
            length: Size = patterns.bounds[index + 1] - patterns.bounds[index]
            if not length:
                raise ValueError(f"pattern {index} is empty, and would match everywhere")
            if length > MOST_PATTERN_BYTES:
                raise ValueError(f"pattern {index} has {length:,} bytes, and the limit is {MOST_PATTERN_BYTES:,}")
    if labels is not None and not labels.unicode:
        raise TypeError("labels must be str, not bytes")
    if labels is not None and labels.count != patterns.count:
        raise ValueError(f"there are {patterns.count:,} patterns, but {labels.count:,} labels")
    return 0
