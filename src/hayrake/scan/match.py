"""`Match`: one occurrence of a pattern."""

from __future__ import annotations


class Match(tuple[int, int, int]):
    """Unpacks and compares as `(start, end, pattern_id)`, so that `haystack[start:end]` is the matched text."""

    __slots__ = ()
    __match_args__ = ("start", "end", "pattern_id")

    distance: int = 0
    """The number of mismatches or edits."""
    strand: str = "+"
    """`"-"` if it is the pattern's reverse complement that matched."""

    @property
    def start(self) -> int:
        return self[0]

    @property
    def end(self) -> int:
        return self[1]

    @property
    def pattern_id(self) -> int:
        """The pattern's index in `Matcher.patterns`."""
        return self[2]

    def __repr__(self) -> str:
        return f"Match(start={self[0]}, end={self[1]}, pattern_id={self[2]})"


class InexactMatch(Match):
    """Has room for a distance and a strand of its own, which would slow the making of all others."""

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + "".join(f", {name}={value!r}" for name, value in vars(self).items()) + ")"
