"""`Matcher.replace`: what each form of `new` means, and the two ways of putting the result together."""

from __future__ import annotations

from collections.abc import Mapping

from hayrake.base.memory import Block, borrow
from hayrake.base.strings import Strings, encoded, pack
from hayrake.scan.source import in_memory
from hayrake.scan.splicer import Splicer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hayrake.matcher import Matcher
    from hayrake.scan.match import Match

STRING_TYPES = (str, bytes, bytearray, memoryview)


def replacement_table(matcher: Matcher, new: Any, for_str: bool) -> tuple[Strings, Block | None]:
    """The replacements as `Splicer` takes them. Patterns that a mapping leaves out keep their text."""
    kept = None
    if isinstance(new, STRING_TYPES):
        strings = pack([new], "replacement")
    elif isinstance(new, Mapping):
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


def replace(matcher: Matcher, haystack: Any, new: Any) -> str | bytes:
    is_str = isinstance(haystack, str)
    sources = matcher._sources(haystack, True)
    if callable(new):
        whole = haystack if is_str else b"".join([source.owned() for source in sources])
        return replace_by_calling(matcher, whole, new)
    splicer = Splicer(matcher._replace_want, *replacement_table(matcher, new, is_str))
    if is_str:
        source = in_memory(haystack if haystack.isascii() else encoded(haystack))
        return str(splicer.rewrite(matcher._scanner, source), "utf-8", "surrogatepass")
    return b"".join([splicer.rewrite(matcher._scanner, source) for source in sources])


def replace_by_calling(matcher: Matcher, text: Any, function: Callable[[Match, Any], Any]) -> str | bytes:
    is_str = isinstance(text, str)
    pieces: list[Any] = []
    copied = 0
    for match in matcher._iterate(matcher._sources(text), matcher._collector(matcher._replace_want)):
        start, end, _ = match
        new = function(match, text[start:end])
        if not isinstance(new, str if is_str else STRING_TYPES):
            raise TypeError(f"the replacement function must return {type(text).__name__}, not {type(new).__name__}")
        pieces += text[copied:start], new if is_str else encoded(new)
        copied = end
    pieces.append(text[copied:])
    return "".join(pieces) if is_str else b"".join(pieces)
