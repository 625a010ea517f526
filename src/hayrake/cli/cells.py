"""Any bytes as a cell of a table, which stays well formed and valid UTF-8. See `printer` for how writers work."""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.types import INVALID, Bytes, Size, load64, lowest_bit, store64, u8, u32, u64
from cython.cimports.hayrake.base.unicode import decode
from cython.cimports.libc.string import memchr, memcpy

HEX_DIGITS = cython.declare(cython.p_const_char, b"0123456789ABCDEF")
BACKSLASH = cython.declare(u8, ord("\\"))
QUOTE = cython.declare(u8, ord('"'))


@cfunc
@inline
@nogil
@exceptval(check=False)
def plain_length(word: u64, special: u8) -> Size:
    """How many of a word's first bytes are printable ASCII, and neither a backslash nor `special`."""
    ones: u64 = cython.cast(u64, 0x0101010101010101)
    stops: u64 = word | word - 32 * ones | word + ones | (word ^ 92 * ones) - ones | (word ^ special * ones) - ones
    stops &= 128 * ones
    return lowest_bit(stops) // 8 if stops else 8


@cfunc
@nogil
@exceptval(check=False)
def write_escape(out: pointer[u8], character: u32, json: cython.bint) -> pointer[u8]:
    out[0] = BACKSLASH
    if character in (9, 10, 13):
        out[1] = ord("t") if character == 9 else ord("n") if character == 10 else ord("r")
        return out + 2
    if character == BACKSLASH or (json and character == QUOTE):
        out[1] = character
        return out + 2
    if json and character >= 128:
        memcpy(out + 1, b"ufffd", 5)
        return out + 6
    if json:
        memcpy(out + 1, b"u00", 3)
        return write_hex_cell(out + 4, cython.cast(Bytes, cython.address(character)), 1)
    out[1] = ord("x")
    return write_hex_cell(out + 2, cython.cast(Bytes, cython.address(character)), 1)


@cfunc
@inline
@nogil
@exceptval(check=False)
def write_escaped(out: pointer[u8], text: Bytes, size: Size, json: cython.bint) -> pointer[u8]:
    character = cython.declare(u32)
    at: Size = 0
    while at < size:
        word: u64 = load64(text + at)
        store64(out, word)
        length: Size = min(plain_length(word, QUOTE if json else BACKSLASH), size - at)
        if not length and text[at] >= 128:
            length = decode(text + at, size - at, cython.address(character))
            length = 0 if character >= INVALID or 0xD800 <= character < 0xE000 else length
        out = out + length if length else write_escape(out, text[at], json)
        at += max(length, 1)
    return out


@cfunc
@nogil
@exceptval(check=False)
def would_be_interpreted(text: Bytes, size: Size) -> cython.bint:
    """Whether a reader would take the cell for a quoted one, or a spreadsheet for a formula that can do something."""
    if text[0] in (ord("+"), ord("-"), ord("@")):
        return memchr(text, ord("("), size) != cython.NULL or memchr(text, ord("!"), size) != cython.NULL
    return text[0] == QUOTE or text[0] == ord("=")


def write_tsv_cell(out: pointer[u8], text: Bytes, size: Size) -> pointer[u8]:
    if size and would_be_interpreted(text, size):
        return write_escaped(write_escape(out, text[0], False), text + 1, size - 1, False)
    return write_escaped(out, text, size, False)


def write_json_cell(out: pointer[u8], text: Bytes, size: Size) -> pointer[u8]:
    """The inside of a JSON string."""
    return write_escaped(out, text, size, True)


def write_hex_cell(out: pointer[u8], text: Bytes, size: Size) -> pointer[u8]:
    for index in range(size):
        out[3 * index], out[3 * index + 1] = HEX_DIGITS[text[index] >> 4], HEX_DIGITS[text[index] & 15]
        out[3 * index + 2] = ord(" ")
    return out + max(3 * size - 1, 0)
