"""Whether one core of the host can confirm the `sieve` core's candidates as fast as they come."""

from collections.abc import Iterator

import numpy as np

from benchmarks import workloads
from benchmarks.fpga import sieve_jobs
from benchmarks.measure import Table, best_time, rate
from hayrake import Matcher
from hayrake.fpga import Confirmer, SieveCore
from hayrake.fpga.circuits.sieve import PIECE_LENGTHS, table_addresses

SIZE = 32 << 20


def modelled_candidates(core: SieveCore, patterns: list[bytes], text: bytes) -> np.ndarray:
    """What the circuit reports, from its hashes in software. Simulating so much text would take days."""
    image, data = np.array(core.image(patterns), np.uint16), np.frombuffer(text, np.uint8).astype(np.uint32)
    ends = np.zeros(len(text) + 1, bool)
    for length in PIECE_LENGTHS:
        pieces = [data[at : len(data) - length + 1 + at] for at in range(length)]
        votes = [image[address] >> table & 1 > 0 for table, address in table_addresses(pieces, core.address_bits)]
        ends[length:] |= np.logical_and.reduce(votes)
    return np.flatnonzero(ends)


def tables() -> Iterator[Table]:
    header = ["Patterns", "Candidates, share of bytes", "Confirming, GB/s", "`find_all` with no core, GB/s"]
    table = Table("fpga-host", header)
    for description, patterns, text_name in sieve_jobs():
        text = workloads.haystack(text_name).read_bytes()[:SIZE]
        candidates = modelled_candidates(SieveCore(), patterns, text)
        confirmer, matcher = Confirmer(patterns, threads=1), Matcher(patterns, threads=1)
        seconds, confirmed = best_time(lambda: confirmer.confirm(text, candidates))
        alone, found = best_time(lambda: matcher.find_all(text))
        assert confirmed == found
        table.add(description, f"{len(candidates) / len(text):.2%}", rate(len(text), seconds), rate(len(text), alone))
    yield table
