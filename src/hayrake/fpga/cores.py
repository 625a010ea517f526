"""The host's side of each core: its size, what it refuses, its image, and how its answers become matches."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TextIO

from amaranth.lib.wiring import Component

from hayrake.fpga.candidates import Confirmer
from hayrake.fpga.circuits import bus, sieve, stream
from hayrake.fpga.testbench import run_bus, run_scanner

STREAM_WIDTHS = range(4, 65)
STREAM_SLOTS = range(1, 9)
STREAM_LENGTHS = range(1, 65)
SIEVE_ADDRESS_BITS = range(8, 17)


@dataclass(frozen=True)
class Simulation:
    """What a core found, as `(start, end, pattern_id)` in the library's order, and what it took.

    `scanned` counts the bytes searched: `bus` stops at its first match. Only `sieve` has `candidates`.
    """

    matches: list[tuple[int, int, int]]
    cycles: int
    scanned: int
    candidates: int | None = None

    @property
    def bytes_per_clock(self) -> float:
        return self.scanned / self.cycles

    def __str__(self) -> str:
        rate = self.bytes_per_clock
        summary = f"{self.scanned:,} bytes in {self.cycles:,} cycles: {rate:.2f} bytes a clock"
        summary += f", or {rate / 10:.3f} GB/s for each 100 MHz"
        return summary if self.candidates is None else f"{summary}; candidates: {self.candidates:,}"


class Core(ABC):
    """A core of a fixed size, which takes `width` bytes a clock."""

    name: ClassVar[str]
    width: int

    @abstractmethod
    def circuit(self) -> Component:
        """A new Amaranth component."""

    def image(self, patterns: Sequence[bytes], wildcard: bytes | None = None) -> list[int]:
        """The words to load, from address 0. `wildcard` is the byte that stands for any one in a pattern."""
        if isinstance(patterns, str | bytes):
            raise TypeError(f"patterns must be a sequence of bytes, not one {type(patterns).__name__}")
        for index, pattern in enumerate(patterns):
            if not isinstance(pattern, bytes):
                raise TypeError(f"pattern {index} is {type(pattern).__name__}, but the cores search for bytes")
            if not pattern:
                raise ValueError(f"pattern {index} is empty")
        if wildcard is not None and not (isinstance(wildcard, bytes) and len(wildcard) == 1):
            raise ValueError(f"the wildcard must be one byte, not {wildcard!r}")
        return self._image(patterns, None if wildcard is None else wildcard[0])

    @abstractmethod
    def _image(self, patterns: Sequence[bytes], wildcard: int | None) -> list[int]: ...

    @abstractmethod
    def run(self, patterns: Sequence[bytes], image: list[int], haystack: bytes, vcd: TextIO | None) -> Simulation:
        """Simulate the circuit, loaded with the `image` of `patterns`."""

    def _require(self, what: str, value: int, allowed: range) -> None:
        if value not in allowed:
            limits = f"{allowed[0]} to {allowed[-1]}" if len(allowed) > 1 else allowed[0]
            raise ValueError(f"{what} must be {limits} for the {self.name} core, not {value!r}")


@dataclass(frozen=True)
class BusCore(Core):
    """The paper's bus master: the first match of one pattern of up to 20 bytes."""

    name = "bus"
    width: int = bus.WORD_BYTES

    def __post_init__(self) -> None:
        self._require("the width", self.width, range(bus.WORD_BYTES, bus.WORD_BYTES + 1))

    def circuit(self) -> bus.BusCircuit:
        return bus.BusCircuit()

    def _image(self, patterns: Sequence[bytes], wildcard: int | None) -> list[int]:
        self._require("the number of patterns", len(patterns), range(1, 2))
        [pattern] = patterns
        self._require("the pattern's length in bytes", len(pattern), range(1, bus.PATTERN_BYTES + 1))
        if wildcard != 0 and 0 in pattern:
            raise ValueError(
                f"the pattern has a NUL at byte {pattern.index(0)}, which the bus core would read as a wildcard; "
                "the stream core can search for it"
            )
        if set(pattern) == {wildcard}:
            raise ValueError("the pattern is all wildcards, which the bus core cannot tell from no pattern")
        return bus.bus_image(pattern, wildcard)

    def run(self, patterns: Sequence[bytes], image: list[int], haystack: bytes, vcd: TextIO | None) -> Simulation:
        memory = bus.with_text(image, haystack)
        [cycles] = run_bus(self.circuit(), [memory], vcd=vcd)
        start = bus.match_start(memory, len(patterns[0]), len(haystack))
        if start is None:
            return Simulation([], cycles, len(haystack))
        end = start + len(patterns[0])
        return Simulation([(start, end, 0)], cycles, end)


@dataclass(frozen=True)
class StreamCore(Core):
    """Every match of up to `slots` patterns of up to `max_length` bytes."""

    name = "stream"
    width: int = 32
    slots: int = 1
    max_length: int = 20

    def __post_init__(self) -> None:
        self._require("the width", self.width, STREAM_WIDTHS)
        self._require("the number of patterns", self.slots, STREAM_SLOTS)
        self._require("the longest pattern's length in bytes", self.max_length, STREAM_LENGTHS)

    def circuit(self) -> stream.StreamCircuit:
        return stream.StreamCircuit(self.width, self.slots, self.max_length)

    def _image(self, patterns: Sequence[bytes], wildcard: int | None) -> list[int]:
        self._require("the number of patterns", len(patterns), range(self.slots + 1))
        for index, pattern in enumerate(patterns):
            self._require(f"pattern {index}'s length in bytes", len(pattern), range(1, self.max_length + 1))
        return stream.stream_image(patterns, wildcard, self.slots, self.max_length)

    def run(self, patterns: Sequence[bytes], image: list[int], haystack: bytes, vcd: TextIO | None) -> Simulation:
        [frame] = run_scanner(self.circuit(), [(image, [haystack])], vcd=vcd)
        matches = sorted((end - len(patterns[slot]), end, slot) for end, slot in frame.hits)
        return Simulation(matches, frame.cycles, len(haystack))


@dataclass(frozen=True)
class SieveCore(Core):
    """Candidates for thousands of patterns of 4 bytes and up, from tables of `2 ** address_bits` bits."""

    name = "sieve"
    width: int = sieve.WIDTH
    address_bits: int = 14

    def __post_init__(self) -> None:
        self._require("the width", self.width, range(sieve.WIDTH, sieve.WIDTH + 1))
        self._require("the number of address bits", self.address_bits, SIEVE_ADDRESS_BITS)

    def circuit(self) -> sieve.SieveCircuit:
        return sieve.SieveCircuit(self.address_bits)

    def _image(self, patterns: Sequence[bytes], wildcard: int | None) -> list[int]:
        shortest = min(sieve.PIECE_LENGTHS)
        for index, pattern in enumerate(patterns):
            if len(pattern) < shortest:
                raise ValueError(
                    f"pattern {index} has {len(pattern)} bytes, but the sieve core needs {shortest} or more"
                )
            if wildcard is not None and wildcard in pattern:
                raise ValueError(f"pattern {index} has a wildcard, which only the bus and stream cores can search for")
        return sieve.sieve_image(patterns, self.address_bits)

    def run(self, patterns: Sequence[bytes], image: list[int], haystack: bytes, vcd: TextIO | None) -> Simulation:
        [frame] = run_scanner(self.circuit(), [(image, [haystack])], vcd=vcd)
        ends = [end for end, _ in frame.hits]
        matches = Confirmer(patterns).confirm(haystack, ends).tolist()
        return Simulation(matches, frame.cycles, len(haystack), len(ends))


def make_core(name: str, *, width: int | None = None, patterns: Sequence[bytes] = ()) -> Core:
    """The core called `name`. A `stream` core grows beyond its default size if `patterns` need it to."""
    size = {} if width is None else {"width": width}
    if name == BusCore.name:
        return BusCore(**size)
    if name == StreamCore.name:
        max_length = max([StreamCore.max_length, *map(len, patterns)])
        return StreamCore(slots=max(StreamCore.slots, len(patterns)), max_length=max_length, **size)
    if name == SieveCore.name:
        return SieveCore(**size)
    raise ValueError(f"there is no core called {name!r}; choose bus, stream or sieve")
