"""The `stream` core: a comparator for every pattern at every byte of the beat."""

from collections.abc import Sequence

from amaranth import Cat, Module, Signal, Value

from hayrake.fpga.circuits.comparator import compare
from hayrake.fpga.circuits.scanner import Scanner
from hayrake.fpga.circuits.window import Window, delayed

CARE_BIT = 8
USED_BIT = 9
# The wire from a pattern's register to all its lanes would be the slowest, so each few lanes have their own copy.
# Each copy is fed by the one before, which keeps synthesis from merging them.
LANES_PER_COPY = 8


class StreamCircuit(Scanner):
    """Holds `slots` patterns of up to `max_length` bytes, and reports where each ends on its own channel."""

    latency = 2

    def __init__(self, width: int, slots: int, max_length: int) -> None:
        super().__init__(
            width=width, channels=slots, reach=max_length, image_words=slots * max_length, image_bits=USED_BIT + 1
        )
        self.slots = slots
        self.load_latency = (width - 1) // LANES_PER_COPY

    def detect(self, m: Module, window: Window, ends: range) -> list[Value]:
        address, data, enable = self.registered_load_port(m)
        cells = [Signal(len(data), name=f"cell_{i}", reset_less=True) for i in range(self.slots * self.reach)]
        for index, cell in enumerate(cells):
            with m.If(enable & (address == index)):
                m.d.sync += cell.eq(data)

        return [self._match(m, window, ends, cells[i : i + self.reach]) for i in range(0, len(cells), self.reach)]

    def _match(self, m: Module, window: Window, ends: range, slot: Sequence[Value]) -> Value:
        lanes = []
        for lane, end in enumerate(ends):
            if lane and lane % LANES_PER_COPY == 0:
                slot = [delayed(m, cell, "cell_copy") for cell in slot]
            pattern = [cell[:8] for cell in slot]
            care, used = (Cat(cell[bit] for cell in slot) for bit in (CARE_BIT, USED_BIT))
            lanes.append(compare(m, window, end - self.reach, pattern, care, used, pipelined=True))
        # An empty slot would match everywhere.
        return delayed(m, Cat(lanes), "found") & used[-1].replicate(self.width)


def stream_image(patterns: Sequence[bytes], wildcard: int | None, slots: int, max_length: int) -> list[int]:
    """One word for each byte of each slot. Patterns end where their slot ends, so a frame's end needs no flush."""
    image = [0] * (slots * max_length)
    for slot, pattern in enumerate(patterns, 1):
        for address, byte in enumerate(pattern, slot * max_length - len(pattern)):
            image[address] = 1 << USED_BIT | (0 if byte == wildcard else 1 << CARE_BIT | byte)
    return image
