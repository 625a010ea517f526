"""`Options`: a Matcher's settings, checked."""

from __future__ import annotations

import os

KINDS = ("overlapping", "leftmost-longest", "leftmost-first", "earliest-end")
WORD_RULES = ("text", "strict", "indicator")
CLASSICAL_ALGORITHMS = ("naive", "kmp", "boyer-moore", "horspool", "rabin-karp", "aho-corasick", "head-body")
ALGORITHMS = ("auto", "sieve", *CLASSICAL_ALGORITHMS)

MOST_PATTERNS = 100_000_000
MOST_PATTERN_BYTES = 16 << 20
MOST_TOTAL_BYTES = 2_000_000_000
MOST_THREADS = 1024
MOST_DISTANCE = 1000
# Closer matches suppress their neighbours level by level, so a chunk needs about this many characters of context.
MOST_EDITS_TIMES_LENGTH = 10_000_000

CONTRADICTIONS = (("max_mismatches", "max_edits"), ("hex", "dna"), ("hex", "wildcard"))


class Options:
    """Every argument of `Matcher` but the patterns and labels. `vars(options)` gives them back."""

    def __init__(
        self,
        *,
        kind: str = "overlapping",
        ignore_case: bool = False,
        whole_words: bool = False,
        word_rule: str = "text",
        extra_word_chars: str | bytes = "",
        wildcard: str | bytes | None = None,
        hex: bool = False,
        max_mismatches: int = 0,
        max_edits: int = 0,
        dna: bool = False,
        both_strands: bool = False,
        algorithm: str = "auto",
        threads: int | None = None,
    ) -> None:
        self.kind = one_of("kind", kind, KINDS)
        self.ignore_case = flag("ignore_case", ignore_case)
        self.whole_words = flag("whole_words", whole_words)
        self.word_rule = one_of("word_rule", word_rule, WORD_RULES)
        if not isinstance(extra_word_chars, str | bytes):
            raise TypeError(f"extra_word_chars must be a string, not {type(extra_word_chars).__name__}")
        self.extra_word_chars = extra_word_chars
        self.wildcard = None if wildcard is None else one_character("wildcard", wildcard)
        self.hex = flag("hex", hex)
        self.max_mismatches = whole_number("max_mismatches", max_mismatches, 0, MOST_DISTANCE)
        self.max_edits = whole_number("max_edits", max_edits, 0, MOST_DISTANCE)
        self.dna = flag("dna", dna)
        self.both_strands = flag("both_strands", both_strands)
        self.algorithm = one_of("algorithm", algorithm, ALGORITHMS)
        self.threads = None if threads is None else whole_number("threads", threads, 1, MOST_THREADS)
        for first, second in CONTRADICTIONS:
            if getattr(self, first) and getattr(self, second):
                raise ValueError(f"{first} and {second} cannot be used together")
        if self.both_strands and not self.dna:
            raise ValueError("both_strands needs dna as well")
        for name in ("wildcard", "max_mismatches", "max_edits"):
            if getattr(self, name):
                self.refuse_if_classical(name)

    def refuse_if_classical(self, feature: str) -> None:
        if self.algorithm in CLASSICAL_ALGORITHMS:
            raise ValueError(f"algorithm {self.algorithm!r} does exact search only: use 'auto' for {feature}")

    def changed(self) -> dict[str, object]:
        """The options that differ from their defaults."""
        defaults = vars(Options())
        return {name: value for name, value in vars(self).items() if value != defaults[name]}


def one_of(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices[choices.index(value)]


def one_character(name: str, value: str | bytes) -> str | bytes:
    if not isinstance(value, str | bytes):
        raise TypeError(f"{name} must be a character or None, not {type(value).__name__}")
    if len(value) != 1:
        raise ValueError(f"{name} must be one character, not {value!r}")
    return value


def flag(name: str, value: object) -> bool:
    # "false" is true, and would silently do the opposite of what was meant.
    if isinstance(value, str | bytes):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def whole_number(name: str, value: int, lowest: int, highest: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not lowest <= value <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest:,}, not {value}")
    return int(value)


def default_threads() -> int:
    """HAYRAKE_THREADS, or else the cores that this process may use."""
    if setting := os.environ.get("HAYRAKE_THREADS"):
        if not setting.strip().isdecimal():
            raise ValueError(f"HAYRAKE_THREADS must be a whole number, not {setting!r}")
        return whole_number("HAYRAKE_THREADS", int(setting), 1, MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
