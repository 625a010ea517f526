"""Each library call against the nearest thing in the faster of ahocorasick_rs and daachorse, from tiny jobs to huge.

The text is Python source and the patterns are its identifiers, made up to a million with ones that it lacks.
"""

import timeit
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import peers, workloads
from benchmarks.measure import Table, ratio
from hayrake import Matcher

SIZES = {"100 B": 100, "100 kB": 100_000, "1 GB": 1_000_000_000}
# The peers take minutes over a gigabyte. Their time is linear, so it is taken on this much and scaled up.
PEER_SIZE = 10_000_000


def patterns_for(count: int) -> list[bytes]:
    present = workloads.identifiers(min(count, 20_000), seed=5)
    return present + [b"%s_%x" % (present[n % len(present)][::-1], n) for n in range(count - len(present))]


def seconds(job: Callable[[], Any], size: int) -> float:
    number = 1000 if size < 1000 else 1
    return min(timeit.repeat(job, number=number, repeat=1 if size >= PEER_SIZE else 9)) / number


def streamed(matcher: Matcher, haystack: bytes) -> int:
    stream, view = matcher.stream(), memoryview(haystack)
    return sum(len(stream.feed(view[at : at + 65536])) for at in range(0, len(view), 65536)) + len(stream.close())


CALLS: dict[str, Callable[[Matcher, bytes], Callable[[], Any]]] = {
    "`count`": lambda matcher, haystack: lambda: matcher.count(haystack),
    "`contains`": lambda matcher, haystack: lambda: matcher.contains(haystack),
    "`find_all`": lambda matcher, haystack: lambda: matcher.find_all(haystack),
    "`find_all().tolist()`": lambda matcher, haystack: lambda: matcher.find_all(haystack).tolist(),
    "`find_iter`": lambda matcher, haystack: lambda: list(matcher.find_iter(haystack)),
    "`stream`": lambda matcher, haystack: lambda: streamed(matcher, haystack),
}


def tables() -> Iterator[Table]:
    table = Table("calls", ["Patterns", "Haystack", *CALLS])
    source = workloads.haystack("source").read_bytes()[5_000_000:][:PEER_SIZE]
    whole = source * (max(SIZES.values()) // len(source))
    for count in (1, 100, 10_000, 1_000_000):
        patterns = patterns_for(count)
        matcher = Matcher(patterns, threads=1)
        modes = [mode for mode in peers.modes(patterns) if mode.peer in ("ahocorasick_rs", "daachorse")]
        searches = [mode.build(patterns) for mode in modes if mode.kind == "overlapping"]
        for label, size in SIZES.items():
            haystack, sample = whole[:size], source[:size]
            assert {len(search(sample)) for search in searches} == {matcher.count(sample)}
            theirs = min(seconds(lambda: search(sample), size) for search in searches) * size / len(sample)
            cells = [ratio(theirs / seconds(call(matcher, haystack), size)) for call in CALLS.values()]
            table.add(f"{count:,}", label, *cells)
    yield table
