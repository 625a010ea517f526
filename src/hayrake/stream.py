# cython: binding=True, embedsignature=False, nonecheck=True
"""`Stream`: a search whose haystack arrives a chunk at a time."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.mapped import MappedFile, check
from cython.cimports.hayrake.scan.exact import ExactFinder
from cython.cimports.hayrake.scan.foresight import Foresight, new_foresight
from cython.cimports.hayrake.scan.layout import Span
from cython.cimports.hayrake.scan.scanner import Scanner
from cython.cimports.hayrake.scan.seam import Seam
from cython.cimports.hayrake.scan.sinks import Collector, open_collector
from cython.cimports.hayrake.scan.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    import hayrake
    from hayrake.typing import Text

LONG_KEY = cython.declare(Size, 500)  # bytes


@cython.final
@cython.cclass
class Outbox(Collector):
    """Keeps the matches, but for the next `foreseen` ones, which went out before the scan came to them."""

    def take(self, spans: pointer[cython.const[Span]], count: Size) -> cython.int:
        skipped: Size = min(self.foreseen, count)
        self.foreseen = self.foreseen - skipped
        return self.matches.append(spans + skipped, count - skipped)


@cython.final
@cython.cclass
class Stream:
    """Made by `Matcher.stream`. It finds what `find_all` would find in the chunks joined, wherever they are cut."""

    def __init__(self) -> None:
        raise TypeError("a Stream is made by Matcher.stream")

    def feed(self, chunk: Text) -> hayrake.Matches:
        """Search some more, and return the matches that later chunks can neither change nor precede.

        The chunks are all `str` or all bytes-like, and bytes may be cut inside a UTF-8 character. Offsets count from
        the start of the stream.
        """
        with self.lock:
            seam = self.seam
            if seam is None:
                raise ValueError("this stream is closed")
            check(self.file)
            if not self.scanner.takes(chunk):
                raise TypeError(f"a chunk must be str or bytes-like, not {type(chunk).__name__}")
            sources = seam.split(chunk)
            self.seam = None  # an interrupted search leaves a gap, so it must close the stream
            self.search(sources)
            if sources:
                tail: Source = sources[len(sources) - 1]
                seam.hold(tail)
                tail.length = tail.stop = seam.complete(tail)
                if self.foresight is not None and tail.start < tail.stop:
                    self.add_foreseen(self.foresight, tail)
            self.seam = seam
            return self.outbox.drain()

    def close(self) -> hayrake.Matches:
        """End the stream, and return the matches that were held back."""
        with self.lock:
            check(self.file)
            seam, self.seam = self.seam, None
            self.search([] if seam is None else [seam.finish()])
            return self.outbox.drain()

    def __repr__(self) -> str:
        return f"<{'closed ' if self.seam is None else ''}Stream of {self.matcher!r}>"

    def search(self, sources: list[Source]) -> cython.int:
        for source in sources:
            self.scanner.scan(source, self.outbox)
        return check(self.file)

    def add_foreseen(self, foresight: Foresight, tail: Source) -> cython.int:
        certain = foresight.foresee(tail, self.outbox)
        if certain > self.outbox.foreseen:
            self.outbox.take(cython.cast(pointer[Span], foresight.spans.data), certain)
            self.outbox.foreseen = certain
        return 0


def new_stream(matcher: object, scanner: Scanner, want: cython.int, file: MappedFile | None) -> Stream:
    stream: Stream = Stream.__new__(Stream)
    stream.matcher, stream.scanner, stream.file, stream.outbox = matcher, scanner, file, Outbox.__new__(Outbox)
    open_collector(stream.outbox, want, scanner.finder)
    stream.foresight = new_foresight(scanner) if isinstance(scanner.finder, ExactFinder) else None
    # Foresight searches all that is held back at every chunk, which is cheaper than trimming it unless it is long.
    stream.seam = Seam(scanner, stream.foresight is None or stream.foresight.finder.dictionary.longest > LONG_KEY)
    return stream
