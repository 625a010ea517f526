"""What patterns mean as users write them: hex, wildcards, IUPAC codes and reverse complements."""

from __future__ import annotations

from hayrake.base.strings import Strings, pack
from hayrake.options import MOST_EDITS_TIMES_LENGTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sized
    from typing import Any, NoReturn

    from hayrake.base.memory import Block
    from hayrake.inexact.templates import Templates
    from hayrake.options import Options

# The code at index i stands for the bases in the bits of i: 1 for A, 2 for C, 4 for G and 8 for T.
IUPAC = b"?acmgrsvtwyhkdbn"
COMPLEMENTS = bytes.maketrans(b"acgtmkryvbhd", b"tgcakmyrbvdh")
LOWER_CASE_DNA = bytes.maketrans(b"ABCDGHKMNRSTVWYUu", b"abcdghkmnrstvwytt")
NOT_A_BASE = 16
ANY = 0  # the mask of a wildcard


def spell_out(patterns: Strings, options: Options, tables: dict[str, Block]) -> Strings:
    """The patterns without notation, each followed by its reverse complement if both strands are wanted.

    Unless exact search will do, `tables["wildcards"]` gets a byte for each character: ANY for a wildcard, or else 255.
    """
    if "spelled text" not in tables:
        read = read_hex if options.hex else read_dna if options.dna else read_text
        spelled, masks = read(patterns, options)
        tables.update({"spelled text": spelled.text, "spelled offsets": spelled.offsets})
        if options.max_mismatches or options.max_edits:
            check_lengths(patterns, spelled, options)
        ambiguous = options.dna and bytes(spelled.text).translate(None, b"acgt")
        if ambiguous or ANY in masks:
            options.refuse_if_classical("IUPAC codes" if options.dna else "?? in hex patterns")
        if ambiguous or ANY in masks or options.max_mismatches or options.max_edits:
            tables["wildcards"] = block_of(masks)
    return Strings(tables["spelled text"], tables["spelled offsets"], patterns.unicode and not options.hex)


def block_of(data: bytes) -> Block:
    return pack([data], "table").text


def refuse(patterns: Strings, index: int, reason: str) -> NoReturn:
    pattern = patterns[index]
    raise ValueError(f"pattern {index} ({pattern[:40]!r}{'...' if len(pattern) > 40 else ''}) {reason}") from None


def masks_between(literals: Iterable[Sized]) -> bytes:
    """The masks of some literals, with a wildcard between each and the next."""
    return bytes([ANY]).join([b"\xff" * len(literal) for literal in literals])


def wildcard_for(patterns: Strings, options: Options) -> Any:
    """The wildcard as the same type as the patterns, or else an empty string of that type."""
    wildcard = options.wildcard or ""
    if isinstance(wildcard, str) == patterns.unicode or not patterns.count:
        return wildcard
    if not wildcard.isascii():
        raise TypeError(f"wildcard must be ASCII, or {'str' if patterns.unicode else 'bytes'} as the patterns are")
    return wildcard.encode() if isinstance(wildcard, str) else wildcard.decode()


def as_text(pattern: str | bytes) -> str:
    return pattern if isinstance(pattern, str) else pattern.decode("latin-1")


def read_text(patterns: Strings, options: Options) -> tuple[Strings, bytes]:
    wildcard = as_text(wildcard_for(patterns, options))
    text = str(patterns.text, "utf-8" if patterns.unicode else "latin-1", "surrogatepass")
    return patterns, masks_between(text.split(wildcard) if wildcard else [text])


def read_hex(patterns: Strings, options: Options) -> tuple[Strings, bytes]:
    spelled, masks = [], []
    for index, pattern in enumerate(patterns):
        try:
            literals = [bytes.fromhex(digits) for digits in as_text(pattern).split("??")]
        except ValueError:
            refuse(patterns, index, "is not hex: write each byte as two digits, or as ?? for any byte")
        spelled.append(b"\0".join(literals))
        masks.append(masks_between(literals))
        if not spelled[-1]:
            refuse(patterns, index, "is empty, and would match everywhere")
    return pack(spelled, "pattern"), b"".join(masks)


def read_dna(patterns: Strings, options: Options) -> tuple[Strings, bytes]:
    wildcard = as_text(wildcard_for(patterns, options))
    if not wildcard.isascii() or wildcard.isalpha():
        raise ValueError(f"with dna, wildcard must be ASCII and no letter, not {options.wildcard!r}: N is any base")
    allowed = IUPAC[1:] + wildcard.encode()
    text = bytes(patterns.text).translate(LOWER_CASE_DNA)
    if text.translate(None, allowed):
        letters = (allowed + allowed.upper()).decode() + "uU"
        for index, pattern in enumerate(patterns):
            if rest := as_text(pattern).lstrip(letters):
                refuse(patterns, index, f"has {rest[0]!r}, which is not an IUPAC code")
    spelled = Strings(block_of(text), patterns.offsets, False)
    if options.both_strands:
        forward: Any = spelled
        spelled = pack((one for bases in forward for one in (bases, bases.translate(COMPLEMENTS)[::-1])), "pattern")
    text = bytes(spelled.text)
    return spelled, masks_between(text.split(wildcard.encode()) if wildcard else [text])


def check_lengths(patterns: Strings, spelled: Strings, options: Options) -> None:
    name = "max_edits" if options.max_edits else "max_mismatches"
    distance = getattr(options, name)
    for index, length in enumerate(map(len, spelled if options.hex else patterns)):
        if length <= distance:
            refuse(patterns, index, f"would match everywhere: {name} must be below its length of {length}")
        if length * options.max_edits > MOST_EDITS_TIMES_LENGTH:
            refuse(
                patterns, index, f"is too long: its length times max_edits may be {MOST_EDITS_TIMES_LENGTH:,} at most"
            )


def templates_of(spelled: Strings, options: Options, tables: dict[str, Block]) -> Templates:
    from hayrake.inexact.templates import Templates

    symbols = bytearray([NOT_A_BASE | 1] * 256)
    for bases, code in enumerate(IUPAC):
        if bases:
            symbols[code] = bases
    base_symbols = bytes(range(256)).translate(LOWER_CASE_DNA).translate(symbols)
    return Templates(spelled, tables["wildcards"], base_symbols if options.dna else None, options)
