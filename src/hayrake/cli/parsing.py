"""Reads a command line as GNU programs do.

argparse cannot take `-e -x`, `-5` or `--color[=WHEN]`, and importing it takes longer than searching a small file. It
still writes the help and the completions, from the same flags: see `manual`.
"""

from __future__ import annotations

from hayrake.cli.console import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any


class Flag:
    """`usage` is the spellings, then the value's name if there is one: "-m --max-count NUM".

    name      of the setting; by default the first long spelling's
    value     what the setting becomes when the flag comes with no value. A flag that has both takes one only after "="
    convert   checks a value, and raises ValueError with what it must be
    collects  the setting is a list of `(flag's name, value)`, which several flags may add to in turn
    """

    def __init__(
        self,
        usage: str,
        help: str,
        *,
        name: str = "",
        value: object = None,
        convert: Callable[[str], object] = str,
        choices: tuple[str, ...] = (),
        collects: bool = False,
    ) -> None:
        self.spellings = usage.split()
        self.metavar = "" if self.spellings[-1].startswith("-") else self.spellings.pop()
        self.long = self.spellings[1 if len(self.spellings[0]) == 2 and self.spellings[1:] else 0].lstrip("-")
        self.name = name or self.long.replace("-", "_")
        self.value = True if value is None and not self.metavar else value
        self.help, self.convert, self.choices, self.collects = help, convert, choices, collects

    def apply(self, settings: Settings, spelling: str, text: str | None) -> None:
        if text is not None and self.choices and text not in self.choices:
            raise UsageError(f"{spelling} must be one of {', '.join(self.choices)}, not {text!r}")
        try:
            value = self.value if text is None else self.convert(text)
        except ValueError as error:
            raise UsageError(f"{spelling} must be {error}, not {text!r}") from None
        if not self.collects:
            setattr(settings, self.name, value)
        elif getattr(settings, self.name) is None:
            setattr(settings, self.name, [(self.long, value)])
        else:
            getattr(settings, self.name).append((self.long, value))


class Settings:
    """What the flags said, by name, with None for those not given. `operands` are the other words."""

    def __init__(self) -> None:
        self.operands: list[str] = []

    @classmethod
    def of(cls, arguments: object, operands: list[str]) -> Settings:
        """From argparse's namespace."""
        settings = cls()
        vars(settings).update(vars(arguments), operands=list(operands))
        return settings

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

    if TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None: ...


def parse(flags: list[Flag], arguments: list[str]) -> Settings:
    known = {spelling: flag for flag in flags for spelling in flag.spellings}
    settings = Settings()
    words = iter(arguments)
    for word in words:
        if word == "--":
            settings.operands += words
        elif word.startswith("--"):
            parse_long(known, settings, word, words)
        elif word.startswith("-") and word != "-":
            parse_bundle(known, settings, word[1:], words)
        else:
            settings.operands.append(word)
    return settings


def parse_long(known: dict[str, Flag], settings: Settings, word: str, words: Iterator[str]) -> None:
    spelling, equals, text = word.partition("=")
    meant = [spelling] if spelling in known else [other for other in known if other.startswith(spelling)]
    if not meant:
        raise UsageError(f"there is no option {spelling}")
    flag = known[meant[0]]
    if any(known[other] is not flag for other in meant):
        raise UsageError(f"{spelling} could be any of {', '.join(meant)}")
    if equals and not flag.metavar:
        raise UsageError(f"{meant[0]} takes no value")
    flag.apply(settings, meant[0], text if equals else value_for(meant[0], words) if flag.value is None else None)


def parse_bundle(known: dict[str, Flag], settings: Settings, letters: str, words: Iterator[str]) -> None:
    while letters:
        rest = letters.lstrip("0123456789")
        if rest != letters and "--context" in known:
            known["--context"].apply(settings, "-NUM", letters[: len(letters) - len(rest)])
            letters = rest
            continue
        spelling, letters = "-" + letters[0], letters[1:]
        if spelling not in known:
            hint = ": hayrake finds fixed strings, not regular expressions" if spelling in ("-E", "-G", "-P") else ""
            raise UsageError(f"there is no option {spelling}{hint}")
        if known[spelling].metavar:
            known[spelling].apply(settings, spelling, letters or value_for(spelling, words))
            return
        known[spelling].apply(settings, spelling, None)


def value_for(spelling: str, words: Iterator[str]) -> str:
    for word in words:
        return word
    raise UsageError(f"{spelling} needs a value")


def integer(text: str) -> int:
    digits = text.removeprefix("-") if text.startswith("-") else text.removeprefix("+")
    if not (digits.isascii() and digits.isdecimal()):
        raise ValueError("a whole number")
    return min(int(text), 1 << 62)


def natural(text: str) -> int:
    if text.startswith("-"):
        raise ValueError("zero or more")
    return integer(text)


def byte_size(text: str) -> int:
    number = text.upper().removesuffix("B").removesuffix("I")
    shift = 10 * (" KMG".find(number[-1:]) if number[-1:] in ("K", "M", "G") else 0)
    number = number[:-1] if shift else number
    if not (number.isascii() and number.isdecimal() and 0 < int(number) << shift <= 1 << 40):
        raise ValueError("a size from 1 to 1024G, such as 65536, 512K or 64M")
    return int(number) << shift


def encoding(text: str) -> str:
    import codecs

    try:
        "".encode(text)
    except LookupError:
        raise ValueError("a text encoding, such as utf-16-le, cp1252 or shift_jis") from None
    return codecs.lookup(text).name
