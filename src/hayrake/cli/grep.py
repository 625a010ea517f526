"""`hayrake grep`: turns grep's flags into the rules of a searcher and the style of a printer."""

from __future__ import annotations

import os

from hayrake.cli.console import NOT_FOUND, UsageError, wants_colour
from hayrake.cli.lines import LinePrinter
from hayrake.cli.recipe import Recipe
from hayrake.cli.session import Session, pattern_files
from hayrake.jobs.job import Task
from hayrake.jobs.line_rules import FIELD_BREAK, UNLIMITED, LineRules
from hayrake.jobs.lines import LineSearcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.cli.parsing import Settings
    from hayrake.jobs.decoding import Decoding

COLOURS = {"ms": "01;31", "mc": "01;31", "fn": "35", "ln": "32", "bn": "32", "se": "36"}


class LineStyle:
    """How lines are printed, unless a `summary` takes their place: "count", "matching", "others" or "quiet"."""

    def __init__(self, settings: Settings, session: Session) -> None:
        self.summary: str | None = (
            "quiet" if settings.quiet else settings.listed or ("count" if settings.count else None)
        )
        self.most: int = UNLIMITED if settings.max_count is None or settings.max_count < 0 else settings.max_count
        if self.summary not in (None, "count"):
            self.most = min(self.most, 1)
        self.names: bool = session.several if settings.names is None else settings.names
        self.offsets, self.only_matching = bool(settings.byte_offset), bool(settings.only_matching)
        self.null_after_name = bool(settings.null)
        self.has_context = (settings.context, settings.before_context, settings.after_context) != (None, None, None)
        separator = "--" if settings.group_separator is None else settings.group_separator
        self.separator = os.fsencode(separator) if self.has_context and separator is not False else None
        self.colours = colours() if wants_colour(settings.color or "auto", session.descriptor) else {}


def colours() -> dict[str, str]:
    chosen = dict(COLOURS)
    for setting in os.environ.get("GREP_COLORS", "").split(":"):
        name, equals, code = setting.partition("=")
        if equals and not code.strip("0123456789;"):
            chosen.update(dict.fromkeys(("ms", "mc") if name == "mt" else (name,), code))
    return chosen


def line_rules(settings: Settings, style: LineStyle, recipe: Recipe) -> LineRules:
    rules = LineRules()
    rules.invert, rules.whole_line = bool(settings.invert_match), bool(settings.line_regexp)
    if rules.whole_line and recipe.options.max_edits:
        raise UsageError(
            "-x cannot go with --max-edits, which reports the closest part of a line; try --max-mismatches"
        )
    rules.trims_lines = bool(pattern_files(settings)) and not settings.null_data and not recipe.options.hex
    rules.has_empty_pattern = recipe.has_empty
    rules.terminator = 0 if settings.null_data else rules.terminator
    rules.binary_files = settings.binary_files or ("text" if recipe.options.hex else "binary")  # NULs must stay
    rules.field_break = ord(FIELD_BREAK) if recipe.options.dna else 0
    rules.prints = style.summary is None
    if rules.prints:
        context = settings.context or 0
        rules.before = context if settings.before_context is None else settings.before_context
        rules.after = context if settings.after_context is None else settings.after_context
        rules.numbers_lines = bool(settings.line_number)
        rules.needs_matches = style.only_matching or bool(style.colours)
        rules.prints_text = not style.only_matching
        decorated = style.names or style.offsets or style.has_context or rules.numbers_lines or rules.needs_matches
        rules.prints_runs = not decorated and style.most == UNLIMITED
    rules.enough = UNLIMITED if rules.after else style.most
    return rules


def selects_nothing(settings: Settings, recipe: Recipe) -> bool:
    """Where grep can tell, it reads no file at all."""
    if settings.max_count == 0:
        return True
    if len(recipe.strings):
        return False
    if not recipe.has_empty:
        return not settings.invert_match
    return bool(settings.invert_match) and not settings.line_regexp and not recipe.options.whole_words


def run(settings: Settings) -> int:
    recipe = Recipe(settings, word_rule="strict")
    # grep takes a directory's files in the order that it lists them.
    with Session(settings, sort=False) as session:
        style = LineStyle(settings, session)
        if selects_nothing(settings, recipe) and style.summary != "others":
            return NOT_FOUND
        if style.summary or style.most <= 1:  # so little is printed that reading it back does no harm
            session.walk.refused.clear()
        rules = line_rules(settings, style, recipe)
        matcher = session.build(recipe)
        printer = LinePrinter(rules, style, session)
        decoding = session.decoding(matcher, "lines")
        start = plain_input_offset(decoding) if session.paths == [None] and settings.max_count else None
        status = session.search(matcher, Task(decoding, LineSearcher, rules), printer)
        if start is not None and printer.input_done and printer.selected_to >= 0:
            os.lseek(0, min(start + printer.selected_to, os.fstat(0).st_size), os.SEEK_SET)
        return status


def plain_input_offset(decoding: Decoding) -> int | None:
    """Where standard input stands, if -m can leave it just after the last selected line, for the next reader."""
    try:
        offset = os.lseek(0, 0, os.SEEK_CUR)
        return offset if decoding.is_plain(0, offset) else None
    except OSError:
        return None
