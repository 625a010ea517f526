"""The host's half of the `sieve` core: turns its candidates into matches."""

from array import array
from collections.abc import Iterable, Sequence

from hayrake import Matcher, Matches
from hayrake.fpga.circuits.sieve import choose_pieces
from hayrake.fpga.regions import search_around


class Confirmer:
    """Built once for the patterns that a core is loaded with. `threads` is as for `Matcher`."""

    def __init__(self, patterns: Sequence[bytes], *, threads: int | None = None) -> None:
        pieces = choose_pieces(patterns)
        self._before = max((piece.stop for piece in pieces), default=0)
        self._after = max(
            (len(pattern) - piece.stop for pattern, piece in zip(patterns, pieces, strict=True)), default=0
        )
        self._matcher = Matcher(patterns, threads=threads)

    def confirm(self, haystack: bytes, candidates: Iterable[int]) -> Matches:
        """Every match, searching only around the offsets that the core reported, in the order that it did.

        An array of int64 is read in place, which is much faster than any other iterable.
        """
        try:
            view = memoryview(candidates)  # type: ignore[arg-type]
            in_place = view.format in ("l", "q") and view.c_contiguous
        except TypeError:
            in_place = False
        ends = candidates if in_place else array("q", candidates)
        return search_around(self._matcher, haystack, ends, self._before, self._after)
