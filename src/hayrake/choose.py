"""The one place that chooses how to search."""

from __future__ import annotations

from hayrake.base.strings import Strings
from hayrake.engines.dictionary import Dictionary
from hayrake.engines.named import make_engine
from hayrake.scan.exact import ExactFinder
from hayrake.scan.folding import Folder, fold_strings, folder_for
from hayrake.scan.words import WordTest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.base.memory import Block
    from hayrake.options import Options
    from hayrake.scan.finder import Finder


def choose_finder(patterns: Strings, options: Options, tables: dict[str, Block]) -> Finder:
    """Build what will search for these patterns. Its tables go into `tables`, unless they are there already."""
    unicode = patterns.unicode and not options.hex
    words = folder = None
    if options.whole_words:
        words = WordTest(options.word_rule, options.extra_word_chars, unicode, options.ignore_case)
    if options.wildcard or options.hex or options.dna or options.max_mismatches or options.max_edits:
        from hayrake.inexact.notation import spell_out

        patterns = spell_out(patterns, options, tables)
    if options.ignore_case and not options.dna:
        patterns = folded(patterns, tables)
        folder = folder_for(patterns)
    if "wildcards" in tables:
        return inexact_finder(patterns, options, tables, words, folder)
    engine = make_engine(options.algorithm, Dictionary(patterns, tables))
    if options.dna:
        from hayrake.inexact.strands import StrandFinder

        return StrandFinder(ExactFinder(engine, words, Folder(b"")), options.both_strands)
    return ExactFinder(engine, words, folder)


def inexact_finder(
    patterns: Strings, options: Options, tables: dict[str, Block], words: WordTest | None, folder: Folder | None
) -> Finder:
    """Each pattern goes to whichever filter is cheaper for it, unless the sieve as a whole costs more than it saves."""
    from hayrake.inexact.finder import InexactFinder
    from hayrake.inexact.notation import templates_of
    from hayrake.inexact.plan import Plan

    templates = templates_of(patterns, options, tables)
    if "seed pieces" not in tables:
        plan = Plan(templates, seeds=True, insist=options.algorithm == "sieve")
        if options.algorithm == "auto" and plan.might_do_without_seeds():
            plan = min(plan, Plan(templates, seeds=False), key=Plan.cost)
        tables.update(plan.tables())
    return InexactFinder(templates, tables, words, folder)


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
