"""The `sieve` core: Bloom filters in block RAM, looked up at every byte of the beat.

Each pattern puts one piece of itself into the filter for the longest piece that it can fill. So a few short patterns
do not blunt the filter for the long ones.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import count, islice
from math import gcd, prod
from operator import and_, or_, xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib.memory import Memory

from hayrake.fpga.circuits.scanner import Scanner
from hayrake.fpga.circuits.window import Window, delayed

WIDTH = 16
PIECE_LENGTHS = (4, 6, 8)
TABLES_PER_LENGTH = 4


@cache
def _hashes(address_bits: int) -> list[list[int]]:
    """For each table, how far to rotate each byte of a piece before XORing them. That takes about one LUT a bit."""
    # A stride that is coprime to the address's length gives each byte of a piece a rotation of its own.
    strides = list(islice((stride for stride in count(3) if gcd(stride, address_bits) == 1), TABLES_PER_LENGTH))
    return [[i * stride % address_bits for i in range(length)] for length in PIECE_LENGTHS for stride in strides]


class SieveCircuit(Scanner):
    """Reports where a piece of some pattern may end. Each table has `2 ** address_bits` bits."""

    latency = 4

    def __init__(self, address_bits: int) -> None:
        tables = len(_hashes(address_bits))
        super().__init__(
            width=WIDTH, channels=1, reach=max(PIECE_LENGTHS), image_words=1 << address_bits, image_bits=tables
        )
        self.address_bits = address_bits

    def detect(self, m: Module, window: Window, ends: range) -> list[Value]:
        load_address, load_data, loading = self.registered_load_port(m)
        writing = delayed(m, loading, "writing", reset=True)
        written = delayed(m, load_data, "written")

        votes: dict[int, list[Value]] = {length: [] for length in PIECE_LENGTHS}
        for table, rotations in enumerate(_hashes(self.address_bits)):
            length = len(rotations)
            hashes = [self._hash(window.bytes[end - length : end], rotations) for end in ends]
            bits = []
            # A block RAM has two ports, so each pair of lanes has a copy of the table. The first port also loads it.
            for lane in range(0, WIDTH, 2):
                copy = Memory(shape=1, depth=1 << self.address_bits, init=[], attrs={"no_rw_check": 1})
                m.submodules[f"table_{table}_lane_{lane}"] = copy
                write, first, second = copy.write_port(), copy.read_port(), copy.read_port()
                shared_address = delayed(m, Mux(loading, load_address, hashes[lane]), "address")
                m.d.comb += [
                    write.addr.eq(shared_address),
                    write.data.eq(written[table]),
                    write.en.eq(writing),
                    first.addr.eq(shared_address),
                    second.addr.eq(delayed(m, hashes[lane + 1], "address")),
                ]
                bits += [first.data, second.data]
            # A block RAM's output takes most of a clock, which leaves no time for logic.
            votes[length].append(delayed(m, Cat(bits), f"table_{table}"))

        passed = []
        for length, tables in votes.items():
            covered = Cat(window.covers(end - length, Const(-1, length)) for end in ends)
            passed.append(reduce(and_, tables, delayed(m, covered, f"covered_{length}", self.latency - 1)))
        candidates = Signal(WIDTH, reset_less=True)
        m.d.sync += candidates.eq(reduce(or_, passed))
        return [candidates]

    def _hash(self, piece: Sequence[Value], rotations: Sequence[int]) -> Value:
        padding = Const(0, self.address_bits - 8)
        return reduce(xor, (Cat(byte, padding).rotate_left(by) for byte, by in zip(piece, rotations, strict=True)))


def table_addresses(piece: bytes, address_bits: int) -> Iterator[tuple[int, int]]:
    """The `(table, address)` pairs that stand for `piece`: the circuit's hashes, in software."""
    for table, rotations in enumerate(_hashes(address_bits)):
        if len(rotations) == len(piece):
            spread = reduce(xor, (byte << by for byte, by in zip(piece, rotations, strict=True)))
            yield table, (spread ^ spread >> address_bits) % (1 << address_bits)


def choose_pieces(patterns: Sequence[bytes]) -> list[slice]:
    """Where each pattern's piece lies in it.

    The text is unknown, so the patterns stand in for it: the piece whose byte pairs they use least is taken as rarest.
    """
    pair_counts = Counter(pattern[i : i + 2] for pattern in patterns for i in range(len(pattern) - 1))

    def rarest(pattern: bytes) -> slice:
        length = max(length for length in PIECE_LENGTHS if length <= len(pattern))
        counts = [pair_counts[pattern[i : i + 2]] for i in range(len(pattern) - 1)]
        start = min(range(len(pattern) - length + 1), key=lambda i: prod(counts[i : i + length - 1]))
        return slice(start, start + length)

    return [rarest(pattern) for pattern in patterns]


def sieve_image(patterns: Sequence[bytes], address_bits: int) -> list[int]:
    """One word for each address, holding that address's bit of every table."""
    image = [0] * (1 << address_bits)
    for pattern, piece in zip(patterns, choose_pieces(patterns), strict=True):
        for table, address in table_addresses(pattern[piece], address_bits):
            image[address] |= 1 << table
    return image
