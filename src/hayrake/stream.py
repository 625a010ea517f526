"""`Stream`: a search whose haystack arrives a chunk at a time."""

from __future__ import annotations

from _thread import allocate_lock

from hayrake.scan.seam import Seam

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.matcher import Matcher
    from hayrake.scan.matches import Matches
    from hayrake.scan.source import Source
    from hayrake.typing import Text


class Stream:
    """Made by `Matcher.stream`. It finds what `find_all` would find in the chunks joined, wherever they are cut."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._seam: Seam | None = Seam(matcher._scanner, True)
        self._sink = matcher._collector()
        self._lock = allocate_lock()  # the scan gives up the GIL

    def feed(self, chunk: Text) -> Matches:
        """Search some more, and return the matches that later chunks can neither change nor precede.

        The chunks are all `str` or all bytes-like, and bytes may be cut inside a UTF-8 character. Offsets count from
        the start of the stream.
        """
        with self._lock:
            if self._seam is None:
                raise ValueError("this stream is closed")
            self._matcher._check_text(chunk)
            return self._search(self._seam.add(chunk))

    def close(self) -> Matches:
        """End the stream, and return the matches that were held back."""
        with self._lock:
            self._matcher._check_file()
            seam, self._seam = self._seam, None
            return self._search([seam.finish()] if seam else [])

    def _search(self, sources: list[Source]) -> Matches:
        seam, self._seam = self._seam, None  # an interrupted search leaves a gap, so it must close the stream
        for source in sources:
            self._matcher._scanner.scan(source, self._sink)
        self._seam = seam
        return self._sink.drain()
