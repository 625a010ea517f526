"""The host's half of the `sieve` core: turns its candidates into matches."""

from collections.abc import Iterable, Sequence

from hayrake import Matcher
from hayrake.fpga.circuits.sieve import choose_pieces

Row = tuple[int, int, int]


def confirm(patterns: Sequence[bytes], haystack: bytes, candidates: Iterable[int]) -> list[Row]:
    """The `(start, end, pattern_id)` of every match, searching only around the offsets that the core reported."""
    pieces = choose_pieces(patterns)
    before = max((piece.stop for piece in pieces), default=0)
    after = max((len(pattern) - piece.stop for pattern, piece in zip(patterns, pieces, strict=True)), default=0)

    # Regions that touch are joined, so each match is found once, and in order.
    regions: list[range] = []
    for end in sorted(candidates):
        first = max(end - before, 0)
        if regions and first <= regions[-1].stop:
            first = regions.pop().start
        regions.append(range(first, end + after))

    matcher = Matcher(patterns)
    return [
        (region.start + start, region.start + end, pattern_id)
        for region in regions
        for start, end, pattern_id in matcher.find_all(haystack[region.start : region.stop]).tolist()
    ]
