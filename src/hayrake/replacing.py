"""`Replacer`: what each form of `new` means, and the two ways of putting the result together.

*Splicing* copies bytes without the GIL, but first lays out every pattern's replacement. *Patching* joins slices of the
text with the replacements that it looks up, which suits a function, a short text, and a str that is not UTF-8 already.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.cpython.unicode import PyUnicode_Substring
from cython.cimports.hayrake.base.memory import Block, borrow, zeros
from cython.cimports.hayrake.base.strings import Strings, encoded, pack
from cython.cimports.hayrake.base.system import PyUnicode_IS_ASCII
from cython.cimports.hayrake.base.types import Size, i32, i64
from cython.cimports.hayrake.scan.matches import Matches
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.sinks import Collector
from cython.cimports.hayrake.scan.source import in_memory
from cython.cimports.hayrake.scan.splicer import Splicer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.matcher import Matcher

ONE = cython.declare(cython.int, 0)
BY_ID = cython.declare(cython.int, 1)
BY_PATTERN = cython.declare(cython.int, 2)
BY_CALLING = cython.declare(cython.int, 3)
# Up to this length a text is patched, and up to 32 more for each pattern that has a replacement of its own.
LONGEST_PATCHED = cython.declare(Size, 2048)
# Patching makes objects for this many matches at a time.
PATCHES = cython.declare(Size, 16 << 10)


def replacement_table(matcher: Matcher, new: Any, for_str: bool) -> tuple[Strings, Block | None]:
    """The replacements as `Splicer` takes them. Patterns that a mapping leaves out keep their text."""
    kept = None
    form = form_of(new)
    if form == ONE:
        strings = pack([new], "replacement")
    elif form == BY_PATTERN and tuple(new) == matcher.patterns:  # the matcher was made from it: nothing to look up
        strings = pack(new.values(), "replacement")
    elif form == BY_PATTERN:
        patterns = matcher.patterns
        if unknown := new.keys() - set(patterns):
            raise ValueError(f"the replacements have a key that is not a pattern: {min(unknown, key=repr)!r}")
        blank = "" if isinstance(next(iter(new.values()), ""), str) else b""
        strings = pack([new.get(pattern, blank) for pattern in patterns], "replacement")
        kept = borrow(bytes([pattern not in new for pattern in patterns]))
    else:
        strings = pack(new, "replacement")
        if len(strings) != len(matcher._patterns):
            raise ValueError(f"there are {len(matcher._patterns):,} patterns, but {len(strings):,} replacements")
    if for_str and not strings.unicode:
        raise TypeError("the replacements in a str must be str, not bytes")
    return strings, kept


@cython.cfunc
def form_of(new: object) -> cython.int:
    if isinstance(new, (str, bytes, bytearray, memoryview)):
        return ONE
    if callable(new):
        return BY_CALLING
    if isinstance(new, (list, tuple)):
        return BY_ID
    from collections.abc import Iterable, Mapping, Set

    if isinstance(new, Mapping):
        return BY_PATTERN
    if isinstance(new, Set) or not isinstance(new, Iterable):  # a set's order would pair them up at random
        raise TypeError(f"new must be a string, a sequence, a mapping or a function, not {type(new).__name__}")
    return BY_ID


@cython.final
@cython.cclass
class Replacer:
    """One `new`, for one matcher.

    A matcher keeps its last one, so that a loop over short texts does not check a long mapping each time. What it looks
    up is always the caller's own object, which may have changed since.
    """

    def __init__(self, matcher: Matcher, new: Any) -> None:
        self.form = form_of(new)
        self.choices = list(new) if self.form == BY_ID and not isinstance(new, (list, tuple)) else new
        self.keys = matcher.patterns if self.form == BY_PATTERN else None
        self.longest_patched = LONGEST_PATCHED
        if self.form == BY_ID or self.form == BY_PATTERN:
            self.size, self.longest_patched = len(self.choices), LONGEST_PATCHED + 32 * len(matcher._patterns)

    def suits(self, new: Any) -> cython.bint:
        return new is self.choices and (self.form == ONE or len(new) == self.size)

    def apply(self, matcher: Matcher, scanner: Scanner, sink: Collector, haystack: Any) -> Any:
        is_str: cython.bint = isinstance(haystack, str)
        if self.form == BY_CALLING:
            if not is_str and type(haystack) is not bytes:
                haystack = b"".join([source.owned() for source in matcher._sources(haystack, True)])
            return self.patch(scanner, sink, haystack)
        is_short: cython.bint = (is_str or type(haystack) is bytes) and len(haystack) <= self.longest_patched
        if is_short or (is_str and not PyUnicode_IS_ASCII(haystack)):
            if not (self.suits_str if is_str else self.suits_bytes):
                replacement_table(matcher, self.choices, is_str)
                self.suits_bytes, self.suits_str = True, is_str
            return self.patch(scanner, sink, haystack)
        splicer: Splicer = Splicer(sink.want, *replacement_table(matcher, self.choices, is_str))
        output = zeros(0)
        for source in matcher._sources(haystack, True):
            splicer.rewrite(scanner, source, output)
        return str(output, "utf-8", "surrogatepass") if is_str else bytes(output)

    def patch(self, scanner: Scanner, sink: Collector, text: Any) -> Any:
        """`text` is a str or bytes."""
        is_str: cython.bint = isinstance(text, str)
        blank: Any = "" if is_str else b""
        source = in_memory(text)
        matches: Matches = sink.matches
        pieces: list[Any] = []
        copied: Size = 0
        while source.start < source.stop:
            sink.limit = sink.total + PATCHES
            scanner.scan(source, sink)
            starts = cython.cast(pointer[i64], matches.start_column.data)
            ends = cython.cast(pointer[i64], matches.end_column.data)
            joined: Size = len(pieces)
            for index in range(matches.count):
                new = self.choose(text, matches, index)
                if new is not None:
                    pieces.append(sliced(text, copied, starts[index]))
                    pieces.append(fitted(new, is_str))
                    copied = ends[index]
            if source.start < source.stop:
                pieces[joined:] = [blank.join(pieces[joined:])]
                sink.drain()
                matches = sink.matches
        rest = sliced(text, copied, source.length)
        if not pieces:
            return rest
        pieces.append(rest)
        return "".join(pieces) if is_str else b"".join(pieces)

    def choose(self, text: Any, matches: Matches, index: Size) -> Any:
        """What takes the place of a match, or None if it stays."""
        pattern: Size = cython.cast(pointer[i32], matches.pattern_column.data)[index]
        if self.form == ONE:
            return self.choices
        if self.form == BY_CALLING:
            match = matches.match_at(index)
            new = self.choices(match, sliced(text, match[0], match[1]))
        elif self.form == BY_ID:
            new = self.choices[cython.cast(object, pattern)]  # checked, in case the list has shrunk
        elif self.keys[pattern] in self.choices:
            new = self.choices[self.keys[pattern]]
        else:
            return None
        if new is None:
            raise TypeError("a replacement must be a string, not None")
        return new


@cython.cfunc
def sliced(text: Any, start: Size, end: Size) -> Any:
    return PyUnicode_Substring(text, start, end) if isinstance(text, str) else cython.cast(bytes, text)[start:end]


@cython.cfunc
def fitted(new: object, for_str: cython.bint) -> Any:
    if for_str and isinstance(new, str):
        return new
    if for_str or form_of(new) != ONE:
        wanted = "a str must be str" if for_str else "bytes must be bytes-like or str"
        raise TypeError(f"the replacements in {wanted}, not {type(new).__name__}")
    return encoded(new)
