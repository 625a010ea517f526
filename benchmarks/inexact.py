"""Inexact search beside Sassy, seqkit, Hyperscan, YARA-X and fuzzysearch, on one core."""

import gzip
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sassy
from fuzzysearch import find_near_matches

from benchmarks import hyperscan, workloads
from benchmarks.inexact_grid import ONLY_BASES, as_expression, grid, same_sites, yara_agrees, yara_scanner
from benchmarks.measure import Table, best_time, rate, ratio
from hayrake import Matcher

# The slowest peers get the start of the haystack, and hayrake is checked against them there.
SASSY_SLICE = 8 << 20
FUZZYSEARCH_SLICE = 256 << 10


def wildcard_signatures(count: int, scattered: bool = False) -> list[str]:
    """Code with one to three operands of 1 to 4 bytes left open, or else with each fifth byte open, at random."""
    rng, written = random.Random(1), []
    present = workloads.slices(workloads.haystack("binary").read_bytes(), count // 50, range(16, 65), 12)
    for signature in workloads.signatures(count - len(present)) + present:
        pairs = signature.hex(" ").split()
        for _ in range(len(pairs) // 5 if scattered else rng.randint(1, 3)):
            width = 1 if scattered else rng.choice([1, 2, 4])
            start = rng.randrange(1, len(pairs) - width)
            pairs[start : start + width] = ["??"] * width
        written.append(" ".join(pairs))
    return written


def against_sassy(table: Table, count: int, length: int, edits: int) -> None:
    patterns, genome = workloads.kmers(count, length), workloads.haystack("dna").read_bytes()
    matcher = Matcher(patterns, dna=True, max_edits=edits, threads=1)
    seconds, _ = best_time(lambda: matcher.find_all(genome))
    part = genome if count == 1 else genome[:SASSY_SLICE]
    # Only the alphabet "iupac" can put patterns in the lanes, and only "dna" is told that there are four letters.
    four, iupac = sassy.Searcher("dna", rc=False), sassy.Searcher("iupac", rc=False)
    part = part.translate(ONLY_BASES)
    modes = [(four, "single"), (iupac, "single")] + [(iupac, "batch_patterns")] * (count > 1)
    runs = [best_time(lambda s=s, mode=mode: s.search_many(patterns, [part], edits, 1, mode)) for s, mode in modes]
    if count == 1:
        runs.append(best_time(lambda: four.search(patterns[0], part, edits)))
    peer_seconds, theirs = min(runs, key=lambda run: run[0])
    # Sassy reports local minima, so the two agree on sites: each match overlaps one of the other's that is as close.
    ours = [(*match, match.distance) for match in matcher.find_all(part)]
    theirs = [(match.text_start, match.text_end, match.pattern_idx, match.cost) for match in theirs]
    for some, others in ((ours, theirs), (theirs, ours)):
        for start, end, pattern, distance in some:
            assert any(p == pattern and s < end and start < e and d <= distance for s, e, p, d in others)
    job = f"{count:,} DNA pattern{'s' * (count > 1)} of {length}, {edits} edits"
    add(table, job, len(genome), seconds, "Sassy", len(part), peer_seconds)


def against_scanners(table: Table, scattered: bool) -> None:
    signatures, binary = wildcard_signatures(5_000, scattered), workloads.haystack("binary").read_bytes()
    matcher = Matcher(signatures, hex=True, threads=1)
    seconds, matches = best_time(lambda: matcher.find_all(binary))
    scanner = yara_scanner(signatures)
    yara_seconds, results = best_time(lambda: scanner.scan(binary))
    assert yara_agrees(matches, results)
    count = hyperscan.counter(list(map(as_expression, signatures)), literal=False)
    hyperscan_seconds, total = best_time(lambda: count(binary))
    assert total == len(matches)
    job = f"5,000 signatures, {'a fifth of the bytes' if scattered else '1 to 3 operands'} open"
    add(table, job, len(binary), seconds, "Hyperscan", len(binary), hyperscan_seconds)
    add(table, job, len(binary), seconds, "YARA-X", len(binary), yara_seconds)


def against_fuzzysearch(table: Table) -> None:
    words, text = workloads.words(1_000, 6), workloads.haystack("english").read_bytes()
    matcher = Matcher(words, max_edits=1, threads=1)
    seconds, _ = best_time(lambda: matcher.find_all(text))
    part = text[:FUZZYSEARCH_SLICE]
    peer_seconds, found = best_time(lambda: [find_near_matches(word, part, max_l_dist=1) for word in words])
    theirs = [(match.start, match.end, pattern) for pattern, matches in enumerate(found) for match in matches]
    assert same_sites(matcher.find_all(part), theirs)
    add(table, "1,000 English words, 1 edit", len(text), seconds, "fuzzysearch", len(part), peer_seconds)


def add(table: Table, job: str, size: int, seconds: float, peer: str, peer_size: int, peer_seconds: float) -> None:
    lead = ratio(size / seconds / (peer_size / peer_seconds))
    table.add(job, rate(size, seconds), peer, rate(peer_size, peer_seconds), lead)


def libraries() -> Table:
    table = Table("inexact", ["Job", "hayrake, GB/s", "Peer", "Peer, GB/s", "Lead"])
    for shape in ((1, 23, 3), (1, 100, 5), (96, 23, 3)):
        against_sassy(table, *shape)
    for scattered in (False, True):
        against_scanners(table, scattered)
    against_fuzzysearch(table)
    return table


def run_on_one_core(command: list[str]) -> list[list[str]]:
    core = {min(os.sched_getaffinity(0))}
    result = subprocess.run(command, check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, core))
    return [line.split("\t") for line in result.stdout.decode().splitlines()]


def commands() -> Table:
    table = Table("inexact-commands", ["Job", "Sites", "hayrake, s", "seqkit locate, s", "Lead"])
    with tempfile.TemporaryDirectory() as folder:
        genome, patterns = Path(folder, "genomes.fa.gz"), Path(folder, "guides.fa")
        records = workloads.files("ragout-examples", "**/references/*.fasta.gz")
        genome.write_bytes(gzip.compress(b"".join(data.rstrip() + b"\n" for data in records), 1))
        patterns.write_bytes(b"".join(b">guide%d\n%s\n" % entry for entry in enumerate(workloads.kmers(96, 23))))
        find = ["find", "--dna", "--both-strands", "--max-mismatches=3", "--format=bed", "-f", patterns, genome]
        seconds, ours = best_time(lambda: run_on_one_core([Path(sys.executable).with_name("hayrake"), *find]), 1)
        locate = ["seqkit", "locate", "--threads=1", "--max-mismatch=3", "--bed", "-f", patterns, genome]
        peer_seconds, theirs = best_time(lambda: run_on_one_core(locate))
    assert sorted(row[:4] + row[5:] for row in ours) == sorted(row[:4] + row[5:] for row in theirs)
    job = "96 guides of 23, 3 mismatches, both strands, gzipped FASTA to BED"
    table.add(job, len(ours), f"{seconds:.2f}", f"{peer_seconds:.1f}", ratio(peer_seconds / seconds))
    return table


def tables() -> Iterator[Table]:
    yield libraries()
    yield commands()
    yield grid()
