"""`Seam`: joins text that arrives in pieces, by holding back the context that the chunk rule needs."""

from __future__ import annotations

import cython
from cython.cimports.cpython.unicode import PyUnicode_Substring
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.source import Source, in_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@cython.final
@cython.cclass
class Seam:
    """Turns pieces into Sources that own each start once. Search each list to its end before adding another piece.

    A `prompt` seam holds back only the starts that more text could really change, which costs a little for each piece.
    `held` is the text from the offset `origin` on, and `start` is the first start in it not yet handed out.
    """

    def __init__(self, scanner: Scanner, prompt: cython.bint) -> None:
        self.scanner, self.prompt = scanner, prompt
        self.after = scanner.finder.rule.after
        # A sink that copies the text may go back to the start of a match that selection has yet to decide on.
        self.before = max(scanner.finder.rule.before, self.after)

    def add(self, piece: Any) -> list[Source]:
        sources = self.split(piece)
        if sources:
            self.hold(sources[len(sources) - 1])
        return sources

    def split(self, piece: Any) -> list[Source]:
        """The first half of `add`. Searching before `hold` is faster, as it brings the piece's end into the cache."""
        whole = in_memory(piece)
        if not whole.length:
            return []
        if self.held is None:
            self.held = "" if isinstance(piece, str) else b""
        elif isinstance(self.held, str) != isinstance(piece, str):
            raise TypeError(
                f"this stream began with {type(self.held).__name__}, so it cannot take {type(whole.owner).__name__}"
            )
        sources = []
        margin: Size = self.before + self.after
        if whole.length > 4096 + 4 * margin:  # copy only the piece's edges, and search the rest in place
            joint = in_memory(self.held + cut(whole, 0, margin))
            joint.origin, joint.start, joint.stop = self.origin, self.start, len(self.held) + self.before
            sources.append(joint)
            self.origin, self.start = self.origin + len(self.held), self.before
        elif self.held:
            whole = in_memory(self.held + cut(whole, 0, whole.length))
        whole.origin, whole.start, whole.stop = self.origin, self.start, max(self.start, whole.length - self.after)
        if self.prompt:
            whole.stop = self.scanner.first_undecided(whole, whole.stop, max(self.complete(whole), whole.stop))
        sources.append(whole)
        return sources

    def hold(self, whole: Source) -> cython.int:
        """Keep what the next piece will need of the last source."""
        dropped: Size = max(whole.stop - self.before, 0)
        self.held = cut(whole, dropped, whole.length)
        self.origin, self.start = self.origin + dropped, whole.stop - dropped
        return 0

    def complete(self, source: Source) -> Size:
        """The source's length, less a last UTF-8 character that the next piece may finish."""
        if self.scanner.finder.rule.unicode and not isinstance(source.owner, str):
            for back in range(1, min(source.length, 3) + 1):
                byte: cython.int = source.data[source.length - back]
                if byte & 0xC0 != 0x80:
                    unfinished: cython.bint = byte >= (0xC0 if back == 1 else 0xE0 if back == 2 else 0xF0)
                    return source.length - back * unfinished
        return source.length

    def finish(self) -> Source:
        """What was held back, now that no more will come."""
        source = in_memory(self.held or b"")
        source.origin, source.start = self.origin, self.start
        return source


@cython.cfunc
def cut(source: Source, start: Size, stop: Size) -> Any:
    """A copy, since the caller may reuse a buffer."""
    if isinstance(source.owner, str):
        return PyUnicode_Substring(source.owner, start, stop)
    return cython.cast(cython.p_const_char, source.data)[start:stop]
