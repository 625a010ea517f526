"""The one place that chooses how to search."""

from __future__ import annotations

from hayrake.base.strings import Strings
from hayrake.engines.dictionary import Dictionary
from hayrake.engines.named import make_engine
from hayrake.scan.exact import ExactFinder
from hayrake.scan.folding import fold_strings, folder_for
from hayrake.scan.words import WordTest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.base.memory import Block
    from hayrake.options import Options
    from hayrake.scan.finder import Finder


def choose_finder(patterns: Strings, options: Options, tables: dict[str, Block]) -> Finder:
    """Build what will search for these patterns. Its tables go into `tables`, unless they are there already."""
    words = folder = None
    if options.hex:
        from hayrake.inexact.notation import from_hex

        patterns = from_hex(patterns)
    if options.whole_words:
        words = WordTest(options.word_rule, options.extra_word_chars, patterns.unicode, options.ignore_case)
    if options.ignore_case:
        patterns = folded(patterns, tables)
        folder = folder_for(patterns)
    return ExactFinder(make_engine(options.algorithm, Dictionary(patterns, tables)), words, folder)


def folded(patterns: Strings, tables: dict[str, Block]) -> Strings:
    if "order" not in tables:
        result = fold_strings(patterns)
        if result.text is not patterns.text:
            tables["folded text"] = result.text
        if result.offsets is not patterns.offsets:
            tables["folded offsets"] = result.offsets
    return Strings(
        tables.get("folded text", patterns.text), tables.get("folded offsets", patterns.offsets), patterns.unicode
    )
