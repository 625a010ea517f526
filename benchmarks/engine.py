"""One core against the fastest peer: counting, listing and building, on every workload."""

import multiprocessing
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import geometric_mean
from unittest.mock import patch

from benchmarks import peers, workloads
from benchmarks.measure import Table, best_time, figure, rate, ratio
from hayrake import Matcher
from hayrake.simd.cpu import supported

# Each mode of each peer first runs on this much of the text, and only the front runners go on to all of it.
TRIAL_SIZE = 1 << 20


@dataclass
class Results:
    """The best time at each job, and whose it was."""

    best: dict[str, tuple[float, str]] = field(default_factory=dict)
    trials: dict[str, float] = field(default_factory=dict)

    def note(self, job: str, seconds: float, peer: str) -> None:
        self.best[job] = min(self.best.get(job, (seconds, peer)), (seconds, peer))

    def contends(self, job: str, trial: float) -> bool:
        self.trials[job] = min(self.trials.get(job, trial), trial)
        return trial < 1.5 * self.trials[job]


def time_peers(work: workloads.Workload, counts: dict[str, int]) -> Results:
    """A peer that cannot ignore case gets the text in lower case for nothing."""
    results = Results()
    for mode in peers.modes(work.patterns):
        folds = mode.peer == "Hyperscan" and work.ignore_case
        text = work.haystack.lower() if work.ignore_case and not folds else work.haystack
        haystack = text.decode("latin-1") if mode.takes_str else text
        build, search = best_time(lambda: mode.build(work.patterns, *[True] * folds), 0.1)
        if mode.peer != "StringZilla":  # which builds nothing
            results.note("build", build, mode.peer)
        # Where no matches overlap, a non-overlapping mode may count too.
        jobs = ["count"] * (counts[mode.kind] == counts["overlapping"]) + [mode.kind] * mode.lists
        sample = haystack[:TRIAL_SIZE]
        trial, _ = best_time(lambda: search(sample), 0.02)
        if any([results.contends(job, trial) for job in jobs]):  # noqa: C419
            seconds, found = best_time(lambda: search(haystack))
            if (len(found) if mode.lists else found) == counts[mode.kind]:
                for job in jobs:
                    results.note(job, seconds, mode.peer)
            else:
                # Its iter_long misses some matches. Any other disagreement is a fault.
                assert (mode.peer, mode.kind) == ("pyahocorasick", "leftmost-longest"), (mode.peer, mode.kind)
        search = found = None  # some take gigabytes
    return results


def count_seconds(name: str) -> float:
    work = workloads.load(name)
    matcher = Matcher(work.patterns, ignore_case=work.ignore_case, threads=1)
    return best_time(lambda: matcher.count(work.haystack))[0]


def other_instruction_sets(title: str, peer_times: dict[str, float]) -> Table:
    """The instruction set is chosen at import, so each needs a process of its own."""
    columns = {}
    for name in reversed(supported()[:-1]):
        with patch.dict(os.environ, HAYRAKE_SIMD=name), multiprocessing.get_context("spawn").Pool(1) as pool:
            times = pool.map(count_seconds, peer_times)
        columns[f"`{name}`"] = [theirs / ours for theirs, ours in zip(peer_times.values(), times, strict=True)]
    table = Table(title, ["Workload", *columns])
    for index, name in enumerate(peer_times):
        table.add(name, *(ratio(ratios[index]) for ratios in columns.values()))
    table.add("**Geometric mean**", *(f"**{ratio(geometric_mean(ratios))}**" for ratios in columns.values()))
    return table


def compare(names: list[str], title: str) -> Iterator[Table]:
    counting = Table(title, ["Workload", "Patterns", "Matches", "hayrake GB/s", "Fastest peer", "Its GB/s", "Ratio"])
    kinds = ("overlapping", "leftmost-longest")
    listing = Table(
        f"{title}-find-all", ["Workload", *(f"{kind}: {cell}" for kind in kinds for cell in ("GB/s", "ratio"))]
    )
    building = Table(f"{title}-build", ["Workload", "hayrake ms", "Fastest peer", "Its ms", "Ratio", "hayrake MB"])
    ratios, peer_times, limit = [], {}, 0.0
    for name in names:
        work = workloads.load(name)
        haystack, size = work.haystack, len(work.haystack)
        options = {"ignore_case": work.ignore_case, "threads": 1}
        matchers = {kind: Matcher(work.patterns, kind=kind, **options) for kind in kinds}
        counts = {kind: matcher.count(haystack) for kind, matcher in matchers.items()}
        best = time_peers(work, counts).best

        ours, _ = best_time(lambda: matchers["overlapping"].count(haystack))
        theirs, peer = best["count"]
        sizes = f"{len(work.patterns):,}", f"{counts['overlapping']:,}"
        counting.add(name, *sizes, rate(size, ours), peer, rate(size, theirs), ratio(theirs / ours))
        if not limit and b"\1" not in haystack:  # on the first text, as the smaller ones fit in the cache
            limit = size / best_time(lambda: haystack.find(b"\1"))[0]
        if len(work.patterns) >= 100:
            ratios.append(theirs / ours)
            peer_times[name] = theirs
            times = {kind: best_time(lambda: matchers[kind].find_all(haystack))[0] for kind in kinds}
            listing.add(
                name,
                *(cell for kind in kinds for cell in (rate(size, times[kind]), ratio(best[kind][0] / times[kind]))),
            )
        if len(work.patterns) >= 10_000:
            ours, matcher = best_time(lambda: Matcher(work.patterns, **options))
            theirs, peer = best["build"]
            memory = int(matcher.explain().split("memory: ")[1].split()[0].replace(",", ""))
            building.add(
                name, figure(ours * 1e3), peer, figure(theirs * 1e3), ratio(theirs / ours), figure(memory / 1e6)
            )
    counting.add("**Geometric mean**, 100 patterns and up", *[""] * 5, f"**{ratio(geometric_mean(ratios))}**")
    counting.add("The limit: `memchr`, on the first text", "", "", figure(limit / 1e9), *[""] * 3)
    yield from (counting, listing, building, other_instruction_sets(f"{title}-simd", peer_times))


def tables() -> Iterator[Table]:
    yield from compare(list(workloads.WORKLOADS), "count")
