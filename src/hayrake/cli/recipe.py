"""`Recipe`: from the command line to a Matcher, whether built from patterns and options or saved."""

from __future__ import annotations

from hayrake.cli.commands import MATCHING
from hayrake.cli.console import UsageError
from hayrake.cli.patterns import Patterns
from hayrake.matcher import Matcher
from hayrake.options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hayrake.cli.parsing import Settings


def given_options(settings: Settings) -> dict[str, Any]:
    """The Matcher options that were typed."""
    options = {flag.name: value for flag in MATCHING if (value := getattr(settings, flag.name)) is not None}
    if "word_rule" in options or "extra_word_chars" in options:
        options["whole_words"] = True
    return options


class Recipe:
    """All that a matcher is built from, or else the `saved` one itself. `defaults` are the command's own."""

    def __init__(self, settings: Settings, **defaults: Any) -> None:
        given = given_options(settings)
        self.saved: Matcher | None = None
        self.patterns: Patterns | None = None
        if settings.matcher is None:
            self.patterns = Patterns(settings)
            self.strings, self.labels = self.patterns.strings, self.patterns.labels
            self.has_empty = self.patterns.has_empty
            self.options = checked_options(defaults | given)
            return
        if settings.sources or settings.pattern_column or settings.label_column:
            raise UsageError("--matcher brings its own patterns, so it cannot go with -e, -f or their columns")
        saved = Matcher.load(settings.matcher)
        self.strings, self.labels, self.has_empty = saved._patterns, saved._labels, False
        kept = vars(saved._options) | {"threads": None}
        self.options = checked_options(
            kept | ({} if kept["whole_words"] or "whole_words" not in given else defaults) | given
        )
        self.saved = saved

    def without_empty(self) -> Recipe:
        """For the commands that report matches, to which the empty pattern means nothing."""
        if self.has_empty:
            raise UsageError("a pattern is empty, and would match everywhere")
        return self

    def build(self) -> Matcher:
        """Flags that differ from a saved matcher's options are obeyed, at the cost of building it again."""
        if self.saved and differ_only_in_threads(self.options, self.saved._options):
            return self.saved._tuned(self.options.threads)
        try:
            return Matcher.__new__(Matcher)._assemble(self.strings, self.labels, self.options, {})
        except (ValueError, TypeError) as error:
            raise ValueError(as_flags(self.patterns.locate(str(error)) if self.patterns else str(error))) from None


def differ_only_in_threads(one: Options, other: Options) -> bool:
    return vars(one) | {"threads": None} == vars(other) | {"threads": None}


def checked_options(options: dict[str, Any]) -> Options:
    try:
        return Options(**options)
    except (ValueError, TypeError) as error:
        raise UsageError(as_flags(str(error))) from None


def as_flags(message: str) -> str:
    """The library's message, with its options spelled as they are typed here."""
    for flag in MATCHING:
        message = message.replace(f"{flag.name}=True", f"--{flag.long}")
        if "_" in flag.name or message.startswith(f"{flag.name} must"):
            message = message.replace(flag.name, f"--{flag.long}")
    return message
