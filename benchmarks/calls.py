"""Each library call against the nearest thing in the faster of ahocorasick_rs and daachorse, from tiny jobs to huge.

The text is Python source and the patterns are its identifiers, made up to a million with ones that it lacks.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks import peers, workloads
from benchmarks.measure import Table, best_time, ratio
from hayrake import Matcher

FEED_SIZE = 65536


def patterns_for(count: int) -> list[bytes]:
    present = workloads.identifiers(min(count, 20_000), seed=5)
    return present + [b"%s_%x" % (present[n % len(present)][::-1], n) for n in range(count - len(present))]


def haystacks() -> dict[str, list[bytes]]:
    """Repeating one short haystack lets the processor learn an automaton's every branch, so there is a row for each."""
    source = workloads.haystack("source").read_bytes()[5_000_000:15_000_000]
    return {
        "100 B, each new": [source[at : at + 100] for at in range(0, len(source), 1000)],
        "100 B, the same": [source[:100]] * 10_000,
        "100 kB": [source[:100_000]] * 10,
        "1 GB": [source * 100],
    }


def seconds(call: Callable[[bytes], Any], texts: list[bytes]) -> float:
    def job() -> None:
        for text in texts:
            call(text)

    return best_time(job, 0.04)[0]


def calls(matcher: Matcher) -> dict[str, Callable[[bytes], Any]]:
    """Each costs one Python call more than the method, as does the peer's."""
    stream = matcher.stream()

    def feed(text: bytes) -> None:
        view = memoryview(text)
        for at in range(0, len(text), FEED_SIZE):
            stream.feed(view[at : at + FEED_SIZE])

    return {
        "`count`": lambda text: matcher.count(text),
        "`contains`": lambda text: matcher.contains(text),
        "`find_all`": lambda text: matcher.find_all(text),
        "`find_all().tolist()`": lambda text: matcher.find_all(text).tolist(),
        "`list(find_iter())`": lambda text: list(matcher.find_iter(text)),
        "`feed`": lambda text: stream.feed(text) if len(text) < FEED_SIZE else feed(text),
    }


def peer_seconds(search: Any, texts: list[bytes]) -> float:
    if isinstance(search, partial):  # called as its users would, with no wrapper but ours
        method = search.func
        return seconds(lambda text: method(text, overlapping=True), texts)
    return seconds(lambda text: search(text), texts)


def tables() -> Iterator[Table]:
    table = Table("calls", ["Patterns", "Haystack", *calls(Matcher([b"x"]))])
    rows = haystacks()
    for count in (1, 100, 10_000, 1_000_000):
        patterns = patterns_for(count)
        matcher = Matcher(patterns, threads=1)
        modes = [mode for mode in peers.modes(patterns) if mode.peer in ("ahocorasick_rs", "daachorse")]
        searches = [mode.build(patterns) for mode in modes if mode.kind == "overlapping"]
        for label, texts in rows.items():
            sample = [text[:10_000_000] for text in texts]
            assert {sum(map(len, map(search, sample))) for search in searches} == {sum(map(matcher.count, sample))}
            theirs = peer_seconds(min(searches, key=partial(peer_seconds, texts=sample)), texts)
            table.add(f"{count:,}", label, *(ratio(theirs / seconds(call, texts)) for call in calls(matcher).values()))
    yield table
