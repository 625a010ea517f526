"""The grid of the `inexact` suite: each kind of inexact search, with patterns that nothing was tuned to."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import sassy
import yara_x
from fuzzysearch import find_near_matches

from benchmarks import hyperscan, workloads
from benchmarks.ladder import COUNTS, HEADER, SAMPLE, Entrant, race, repeats
from benchmarks.measure import Table
from hayrake import Matcher

# A peer whose time is linear in the patterns gets a few, enough to fill Sassy's lanes, and is scaled. One that compiles
# them all into one machine gets the first thousands, and is not.
SASSY_PATTERNS, FUZZYSEARCH_PATTERNS, MOST_COMPILED = 64, 8, 5_000
COMPLEMENTS = bytes.maketrans(b"ACGT", b"TGCA")
ONLY_BASES = bytes(byte if byte in b"ACGT" else ord("A") for byte in range(256))


@cache
def sample(name: str) -> bytes:
    if name == "manual":
        return b"".join(workloads.files("python3.11-doc", "**/*.rst.txt"))[500_000:][:SAMPLE]
    if name == "program":
        return next(iter(workloads.files("libz3-4", "**/libz3.so.4*")))[2_000_000:][:SAMPLE]
    return workloads.haystack("dna").read_bytes()[-SAMPLE:].translate(ONLY_BASES)


@lru_cache(maxsize=3)
def repeated(name: str, size: int) -> bytes:
    return sample(name) * repeats(size)


def phrases(count: int) -> list[bytes]:
    """Pairs of words: up to a thousand from the manual, and the rest from a dictionary."""
    rng, words = random.Random(2), workloads.words(50_000, 5)
    present = rng.sample(sorted(set(re.findall(rb"[a-z]{5,} [a-z]{5,}", sample("manual")))), min(count, 1_000))
    return present + [rng.choice(words) + b" " + rng.choice(words) for _ in range(count - len(present))]


def with_wildcards(count: int) -> list[bytes]:
    rng = random.Random(3)
    return [phrase[: (at := rng.randrange(len(phrase)))] + b"?" + phrase[at + 1 :] for phrase in phrases(count)]


def signatures(count: int) -> list[str]:
    """24 bytes with four open in the middle: up to a thousand from the program, and the rest random."""
    rng, present = random.Random(4), workloads.slices(sample("program"), min(count, 1_000), range(24, 25), 18)
    codes = present + [rng.randbytes(24) for _ in range(count - len(present))]
    return [f"{code[:10].hex(' ')} ?? ?? ?? ?? {code[14:].hex(' ')}" for code in codes]


def guides(length: int) -> Callable[[int], list[bytes]]:
    return lambda count: workloads.slices(sample("genome"), count, range(length, length + 1), 4, seed=5)


@dataclass
class Job:
    name: str
    text: str
    make_patterns: Callable[[int], list[Any]]
    options: dict[str, Any]
    peers: Callable[["Heat"], Iterator[Entrant]]


@dataclass
class Heat:
    """One job with one number of patterns."""

    job: Job
    count: int

    @cached_property
    def patterns(self) -> list[Any]:
        return self.job.make_patterns(self.count)

    def haystack(self, size: int) -> bytes:
        return sample(self.job.text)[:size] if size <= SAMPLE else repeated(self.job.text, size)

    def matcher(self, most: int) -> Matcher:
        return Matcher(self.patterns[:most], threads=1, **self.job.options)

    def ours(self) -> Entrant:
        """Peers check the sample. Each repeat of it must add as many matches as the second does."""
        matcher = self.matcher(self.count)

        def adds_up(size: int, matches: Any) -> bool:
            if size <= SAMPLE:
                return True
            once, twice = matcher.count(self.haystack(SAMPLE)), matcher.count(self.haystack(2 * SAMPLE))
            return len(matches) == once + (repeats(size) - 1) * (twice - once)

        return Entrant("hayrake", self.haystack, matcher.find_all, adds_up)

    def peer(self, name: str, most: int, run: Callable[[bytes], Any], agree: Callable[[Any, Any], bool]) -> Entrant:
        matcher = self.matcher(most)
        passes = self.count / len(matcher.patterns) if most < MOST_COMPILED else 1
        return Entrant(
            name, self.haystack, run, lambda size, got: agree(matcher.find_all(self.haystack(size)), got), passes
        )


def same_sites(ours: Any, theirs: list[tuple[int, int, int]]) -> bool:
    """Tools differ in where they put the ends of a match with edits, so each must overlap one of the other's."""

    def cover(some: list[tuple[int, int, int]], others: list[tuple[int, int, int]]) -> bool:
        covered = {(pattern, at) for start, end, pattern in some for at in range(start, end)}
        return all(any((pattern, at) in covered for at in range(start, end)) for start, end, pattern in others)

    return cover(ours.tolist(), theirs) and cover(theirs, ours.tolist())


def by_hyperscan(heat: Heat, expressions: list[bytes]) -> Entrant:
    count = hyperscan.counter(expressions, literal=False)
    return heat.peer("Hyperscan", MOST_COMPILED, count, lambda ours, total: len(ours) == total)


def wildcard_peers(heat: Heat) -> Iterator[Entrant]:
    expressions = [pattern.replace(b"?", b".") for pattern in heat.patterns[:MOST_COMPILED]]
    yield by_hyperscan(heat, expressions)
    if heat.count == 1:
        search = re.compile(expressions[0], re.DOTALL).findall
        yield heat.peer("`re`", 1, search, lambda ours, found: len(ours) == len(found))


def yara_scanner(signatures: list[str]) -> Any:
    rules = (f"rule r{n} {{ strings: $a = {{ {text} }} condition: #a > 0 }}" for n, text in enumerate(signatures))
    return yara_x.Scanner(yara_x.compile("".join(rules)))


def yara_agrees(ours: Any, results: Any) -> bool:
    hits = [(m.offset, int(r.identifier[1:])) for r in results.matching_rules for m in r.patterns[0].matches]
    return sorted(hits) == sorted(zip(ours.starts, ours.pattern_ids, strict=True))


def as_expression(signature: str) -> bytes:
    return "".join("." if pair == "??" else rf"\x{pair}" for pair in signature.split()).encode()


def hex_peers(heat: Heat) -> Iterator[Entrant]:
    some = heat.patterns[:MOST_COMPILED]
    yield by_hyperscan(heat, list(map(as_expression, some)))
    yield heat.peer("YARA-X", MOST_COMPILED, yara_scanner(some).scan, yara_agrees)


def by_fuzzysearch(heat: Heat, **limits: int) -> Entrant:
    numbered = list(enumerate(heat.patterns[:FUZZYSEARCH_PATTERNS]))
    if heat.job.options.get("both_strands"):
        numbered += [(number, bases.translate(COMPLEMENTS)[::-1]) for number, bases in numbered]

    def search(text: bytes) -> list[tuple[int, int, int]]:
        return [(m.start, m.end, n) for n, pattern in numbered for m in find_near_matches(pattern, text, **limits)]

    return heat.peer("fuzzysearch", FUZZYSEARCH_PATTERNS, search, same_sites)


def by_sassy(heat: Heat, edits: int, agree: Callable[[Any, Any], bool]) -> Iterator[Entrant]:
    some, dna = heat.patterns[:SASSY_PATTERNS], heat.job.text == "genome"
    modes = [("dna", "single"), ("iupac", "batch_patterns")] if dna else [("ascii", "single")]
    for alphabet, mode in modes:
        search = sassy.Searcher(alphabet, rc=dna)
        yield heat.peer(
            "Sassy",
            SASSY_PATTERNS,
            (lambda text, s=search: s.search(some[0], text, edits))
            if heat.count == 1
            else lambda text, s=search, mode=mode: s.search_many(some, [text], edits, 1, mode),
            lambda ours, found: agree(ours, [(m.text_start, m.text_end, m.pattern_idx) for m in found]),
        )


def mismatch_peers(heat: Heat) -> Iterator[Entrant]:
    """Sassy has only edits, so it finds these sites and others."""

    def includes(ours: Any, theirs: list[tuple[int, int, int]]) -> bool:
        return all(any(p == pattern and s < end and start < e for s, e, p in theirs) for start, end, pattern in ours)

    limit = heat.job.options["max_mismatches"]
    yield by_fuzzysearch(heat, max_substitutions=limit, max_insertions=0, max_deletions=0)
    yield from by_sassy(heat, limit, includes)


def edit_peers(heat: Heat) -> Iterator[Entrant]:
    yield by_fuzzysearch(heat, max_l_dist=heat.job.options["max_edits"])
    yield from by_sassy(heat, heat.job.options["max_edits"], same_sites)


STRANDS = {"dna": True, "both_strands": True}
JOBS = [
    Job("Phrases, 1 wildcard", "manual", with_wildcards, {"wildcard": b"?"}, wildcard_peers),
    Job("Hex, 4 of 24 bytes open", "program", signatures, {"hex": True}, hex_peers),
    Job("Phrases, 1 edit", "manual", phrases, {"max_edits": 1}, edit_peers),
    Job("Guides of 20, 3 mismatches", "genome", guides(20), {"max_mismatches": 3, **STRANDS}, mismatch_peers),
    Job("Barcodes of 24, 2 edits", "genome", guides(24), {"max_edits": 2, **STRANDS}, edit_peers),
]


def grid(jobs: list[Job] = JOBS, counts: tuple[int, ...] = COUNTS) -> Table:
    table = Table("inexact-grid", ["Job", "Patterns", *HEADER])
    for job in jobs:
        for count in counts:
            heat = Heat(job, count)
            table.add(job.name, f"{count:,}", *race(heat.ours(), list(job.peers(heat))))
    return table
