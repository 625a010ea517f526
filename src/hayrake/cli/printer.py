# mypy: no-strict-optional
"""`Printer`: a receiver that writes text, and the small writers that its subclasses build lines from.

Each writer returns the end of what it wrote. It may read and write a few bytes more, which a Block allows.
"""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.hayrake.base.memory import zeros
from cython.cimports.hayrake.base.strings import Strings
from cython.cimports.hayrake.base.types import Bytes, Size, i64, lowest_bit, store64, u8, u64
from cython.cimports.hayrake.jobs.layout import FLUSH_SIZE
from cython.cimports.hayrake.jobs.receiver import Receiver
from cython.cimports.libc.string import memcpy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def write_number(out: pointer[u8], number: i64) -> pointer[u8]:
    """In decimal, eight digits at a time: each step splits every field of the word into a quotient and a remainder."""
    value: u64 = number
    high: u64 = value // 100_000_000
    value -= high * 100_000_000
    value = value // 10_000 | value % 10_000 << 32
    upper: u64 = value * 10_486 >> 20 & cython.cast(u64, 0x0000007F0000007F)
    value = upper | value - 100 * upper << 16
    upper = value * 103 >> 10 & cython.cast(u64, 0x000F000F000F000F)
    value = upper | value - 10 * upper << 8
    leading_zeros: Size = 0 if high else lowest_bit(value | cython.cast(u64, 1) << 56) // 8
    out = write_number(out, high) if high else out
    store64(out, (value | cython.cast(u64, 0x3030303030303030)) >> 8 * leading_zeros)
    return out + 8 - leading_zeros


def write_bytes(out: pointer[u8], text: Bytes, size: Size) -> pointer[u8]:
    if size <= 16:
        memcpy(out, text, 16)
    else:
        memcpy(out, text, size)
    return out + size


def write_string(out: pointer[u8], strings: Strings, index: Size) -> pointer[u8]:
    return write_bytes(out, strings.data + strings.bounds[index], strings.bounds[index + 1] - strings.bounds[index])


@cython.cclass
class Printer(Receiver):
    def __init__(self, want: cython.int, write: Callable[[Any], object], complain: Callable[[str], None]) -> None:
        super().__init__(want, complain)
        self.write, self.output = write, zeros(0)

    def flush(self) -> None:
        if self.output.size:
            self.write(self.output)
            self.output.size = 0

    def room(self, size: Size) -> pointer[u8]:
        """Where up to `size` more bytes may be written. Pass their end to `commit`."""
        if self.output.size >= FLUSH_SIZE:
            with cython.gil:
                self.flush()
        if self.output.size + size > self.output.capacity:
            self.output.reserve(self.output.size + size)
        return self.output.data + self.output.size

    def commit(self, end: pointer[cython.const[u8]]) -> cython.void:
        self.output.size = end - self.output.data
