"""UTF-8, simple case folding and word characters, for code that runs without the GIL.

The facts come from the running Python's Unicode database, a page at a time on first need, so that start-up
costs nothing and hayrake agrees with `str`.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.types import INVALID, Bytes, Size, u8, u32
from cython.cimports.libc.stdlib import calloc

# The blocks of scripts that run their words together, as (first, last).
UNSPACED_BLOCKS = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1100, 0x11FF),  # Hangul jamo
    (0x1780, 0x17FF),  # Khmer
    (0x19E0, 0x19FF),
    (0x2E80, 0x2FDF),  # Han radicals
    (0x3005, 0x3007),  # 々 〆 〇
    (0x3021, 0x3029),  # Han numerals
    (0x3031, 0x3035),  # kana repeat marks
    (0x3038, 0x303C),
    (0x3041, 0x309F),  # hiragana
    (0x30A1, 0x30FA),  # katakana
    (0x30FC, 0x30FF),
    (0x3131, 0x318E),  # Hangul compatibility jamo
    (0x31F0, 0x31FF),
    (0x3400, 0x4DBF),  # Han
    (0x4E00, 0x9FFF),
    (0xA960, 0xA97F),
    (0xA9E0, 0xA9FF),
    (0xAA60, 0xAA7F),
    (0xAC00, 0xD7FF),  # Hangul syllables
    (0xF900, 0xFAFF),
    (0xFF66, 0xFFDC),  # half-width katakana and Hangul
    (0x1AFF0, 0x1B16F),  # historic kana
    (0x20000, 0x3FFFF),  # the ideographic planes
)
unspaced_blocks = cython.declare(Block, zeros(0))
for edge in sum(UNSPACED_BLOCKS, ()):
    cython.cast(pointer[u32], unspaced_blocks.extend(4))[0] = edge

# Taking the GIL from a busy thread costs milliseconds, so each visit to Python asks about this many characters.
PAGE = cython.declare(Size, 256)
# Zero means not yet asked. Only the pages in use take memory. Threads that race store the same answer.
known_folds = cython.declare(pointer[u32], cython.cast(pointer[u32], calloc(INVALID, 4)))
known_words = cython.declare(pointer[u8], cython.cast(pointer[u8], calloc(INVALID, 1)))
if not known_folds or not known_words:
    raise MemoryError


def decode(text: Bytes, available: Size, character: pointer[u32]) -> cython.int:
    """Read the character at `text`, and return its length. A surrogate counts as valid, as it does in a `str`."""
    lead: u32 = text[0]
    if lead < 0x80:
        character[0] = lead
        return 1
    length: cython.int = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    character[0] = INVALID + lead
    if lead < 0xC2 or lead > 0xF4 or length > available:
        return 1
    value: u32 = lead & (0x7F >> length)
    for index in range(1, length):
        if text[index] & 0xC0 != 0x80:
            return 1
        value = value << 6 | text[index] & 0x3F
    if (length == 3 and value < 0x800) or (length == 4 and not 0x10000 <= value < INVALID):
        return 1
    character[0] = value
    return length


def decode_before(text: Bytes, available: Size, character: pointer[u32]) -> cython.int:
    """Read the character that ends at `text`, and return its length."""
    length: cython.int = 1
    while length < min(available, 4) and text[-length] & 0xC0 == 0x80:
        length += 1
    if decode(text - length, length, character) == length:
        return length
    return decode(text - 1, 1, character)


def encode(character: u32, out: pointer[u8]) -> cython.int:
    if character < 0x80:
        out[0] = character
        return 1
    length: cython.int = 2 if character < 0x800 else 3 if character < 0x10000 else 4
    for index in range(length - 1, 0, -1):
        out[index] = 0x80 | character & 0x3F
        character >>= 6
    out[0] = 0xF00 >> length | character
    return length


def finish_character(text: Bytes, before: Size, after: Size) -> Size:
    """How far `text` must move on to stand between two characters, given the bytes that exist on each side."""
    character = cython.declare(u32)
    back: Size = 0
    while after and back < min(before, 3) and text[-back] & 0xC0 == 0x80:
        back += 1
    return max(decode(text - back, back + after, cython.address(character)) - back, 0) if back else 0


def simple_fold(character: str) -> str:
    """One member of the character's case class, never longer in UTF-8 than any other member."""
    full = character.casefold()
    folded = next(form for form in (full, character.lower(), character) if len(form) == 1)
    capital = folded.upper()
    shorter = len(capital) == 1 and capital.casefold() == full and ord(capital) < 0x800 <= ord(folded)
    return capital if shorter else folded


def fold(character: u32) -> cython.int:
    if character >= INVALID or not character:
        return character
    if not known_folds[character]:
        with cython.gil:
            for code in range(character & -PAGE, (character & -PAGE) + PAGE):
                known_folds[code] = ord(simple_fold(chr(code)))
    return known_folds[character]


@cython.cfunc
def learn_words(first: Size) -> None:
    from unicodedata import category

    for code in range(first, first + PAGE):
        known_words[code] = 1 + (chr(code) == "_" or category(chr(code)).startswith(("L", "M", "Nd")))


def is_word(character: u32) -> cython.int:
    """Whether it is a letter, a mark, a decimal digit or the underscore."""
    if character >= INVALID:
        return False
    if not known_words[character]:
        with cython.gil:
            learn_words(character & -PAGE)
    return known_words[character] - 1


def is_unspaced(character: u32) -> cython.bint:
    """Whether it is Han, kana, Hangul, Thai, Lao, Khmer or Myanmar."""
    edges = cython.cast(pointer[u32], unspaced_blocks.data)
    for index in range(0, unspaced_blocks.size // 4, 2):
        if character <= edges[index + 1]:
            return character >= edges[index]
    return False
