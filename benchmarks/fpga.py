"""The FPGA cores: cycles, size, routed clock and candidate rate. Nothing is timed, so a busy machine does no harm."""

from collections.abc import Iterator
from statistics import median

from benchmarks import workloads
from benchmarks.measure import Table, figure, ratio
from hayrake import Matcher
from hayrake.fpga import BusCore, SieveCore, StreamCore, report, simulate

# The paper's Tables 4 and 1, for Virtex-5. It gives no clock; this one fits its times.
PAPER_MICROSECONDS = {500: 0.524, 1_000: 0.976, 5_000: 4.525, 10_000: 9.119}
PAPER_LUTS, PAPER_FLIP_FLOPS = 523, 453
PAPER_MHZ = 276.4

SEEDS = (1, 2, 3)
SAMPLE = slice(2 << 20, (2 << 20) + (256 << 10))  # Past the front matter of the texts.


def bus_cycles() -> Table:
    header = ["Bytes", "Cycles", "Over one word a clock", f"µs, if clocked at {PAPER_MHZ} MHz", "The paper's µs"]
    table = Table("fpga-cycles", header)
    for size, theirs in PAPER_MICROSECONDS.items():
        # The slowest place for a match: one byte, at the very end.
        result = simulate(BusCore(), [b"x"], b"." * (size - 1) + b"x")
        if result.matches != [(size - 1, size, 0)]:
            raise SystemExit(f"the bus core found {result.matches} in {size} bytes")
        cycles = result.cycles
        table.add(f"{size:,}", f"{cycles:,}", cycles - size // 4, f"{cycles / PAPER_MHZ:.3f}", theirs)
    return table


def bus_size() -> Table:
    table = Table("fpga-virtex5", ["Virtex-5", "`bus`", "The paper", "Ratio"])
    size = report(BusCore(), "virtex5")
    for name, ours, theirs in ("LUTs", size.luts, PAPER_LUTS), ("Flip-flops", size.flip_flops, PAPER_FLIP_FLOPS):
        table.add(name, ours, theirs, ratio(ours / theirs))
    return table


def routed() -> Table:
    header = ["Core", "Bytes a clock", "LUTs", "Flip-flops", "Block RAMs", "MHz, by seed", "GB/s, median"]
    table = Table("fpga-ecp5", header)
    for core in BusCore(), StreamCore(4), StreamCore(32), SieveCore():
        runs = [report(core, seed=seed) for seed in SEEDS]
        size = f"{runs[0].luts:,}", f"{runs[0].flip_flops:,}", runs[0].block_rams
        clocks = ", ".join(f"{run.megahertz:.1f}" for run in runs)
        table.add(f"`{core.name}`", core.width, *size, clocks, figure(median(run.gigabytes_per_second for run in runs)))
    return table


def sieve_jobs() -> Iterator[tuple[str, list[bytes], str]]:
    yield "4,000 words of 4 letters and up", workloads.words(4_000, 4), "english"
    yield "10,000 words of 4 letters and up", workloads.words(10_000, 4), "english"
    yield "4,000 signatures of 16 to 64 bytes", workloads.signatures(4_000), "binary"
    yield "4,000 20-mers", workloads.kmers(4_000, 20), "dna"


def sieve_candidates() -> Table:
    table = Table("fpga-candidates", ["Patterns", "Text", "Matches", "Candidates", "Share of bytes", "Bytes a clock"])
    for description, patterns, text_name in sieve_jobs():
        text = workloads.haystack(text_name).read_bytes()[SAMPLE]
        result = simulate(SieveCore(), patterns, text)
        if result.matches != Matcher(patterns).find_all(text).tolist():
            raise SystemExit(f"the sieve core disagrees with the library on {description}")
        counts = f"{len(result.matches):,}", f"{result.candidates:,}", f"{result.candidates / len(text):.2%}"
        table.add(description, text_name, *counts, f"{result.bytes_per_clock:.2f}")
    return table


def tables() -> Iterator[Table]:
    for measure in bus_cycles, bus_size, routed, sieve_candidates:
        yield measure()
