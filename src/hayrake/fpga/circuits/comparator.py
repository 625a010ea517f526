"""The masked comparator: one pattern against one position of the window."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from amaranth import Cat, Module, Signal, Value

from hayrake.fpga.circuits.window import Window, delayed


def compare(
    m: Module,
    window: Window,
    start: int,
    pattern: Sequence[Value],
    care: Value,
    needed: Value,
    *,
    pipelined: bool,
) -> Value:
    """Whether `pattern` lies in `window` at byte `start`.

    Byte `i` is compared only if `care[i]`, and must fall on text only if `needed[i]`. A pipelined comparator answers
    a clock late and is built for speed; the other is built for size.
    """
    pairs = list(zip(window.bytes[start : start + len(pattern)], pattern, strict=True))
    covered = window.covers(start, needed)
    if pipelined:
        # Two levels of 4-input LUTs.
        parts = [_kept(m, _equal(pairs, slice(bit, bit + 2))) for bit in range(0, 8, 2)]
        equal = delayed(m, reduce(and_, parts), "equal")
        covered = delayed(m, covered, "covered")
    else:
        # Three 6-input LUTs a byte.
        low, middle = _kept(m, _equal(pairs, slice(0, 3))), _kept(m, _equal(pairs, slice(3, 6)))
        equal = _kept(m, low & middle & _equal(pairs, slice(6, 8)))
    return (equal | ~care).all() & covered


def _equal(pairs: Sequence[tuple[Value, Value]], bits: slice) -> Value:
    return Cat(text[bits] == byte[bits] for text, byte in pairs)


def _kept(m: Module, value: Value) -> Value:
    """Pin `value` to the outputs of LUTs. Left to itself, Yosys finds a larger and slower mapping."""
    kept = Signal(len(value), name="equal_part", attrs={"keep": 1})
    m.d.comb += kept.eq(value)
    return kept
