"""The sweep over MPI ranks and piece sizes. Rank 0 runs it, and tells the other ranks which searches to join."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from hayrake import Matcher, cluster
from hayrake.bench.sweep import Result, Sweep, affordable_size, check, shortest_times, timed
from hayrake.cluster.post import MPI, ClusterError, Post, wait_until


class Ranks:
    """Every rank makes one. Then rank 0 passes `time` to `sweep.run` and calls `dismiss`, while the others `serve`."""

    def __init__(self) -> None:
        self.post = Post(MPI.COMM_WORLD)
        self.rank, self.size = self.post.comm.rank, self.post.comm.size
        self.matcher = Matcher([])

    def serve(self) -> None:
        while order := self.post.broadcast():
            if isinstance(order, Matcher):
                self.matcher = order
            else:
                with suppress(ClusterError):  # rank 0 has the same error, and reports it
                    self.search([], *order)

    def dismiss(self) -> None:
        self.post.broadcast(())

    def search(self, paths: list[str], call: str, ranks: int, threads: int, options: dict[str, Any]) -> Any:
        """The time that the first `ranks` ranks take over one of `hayrake.cluster`'s calls, and its result."""
        world = self.post.comm
        wait_until(world.Ibarrier().Test)
        team = world.Split(0 if self.rank < ranks else MPI.UNDEFINED)
        if team == MPI.COMM_NULL:
            return None
        try:
            return timed(partial(getattr(cluster, call), self.matcher._tuned(threads), paths, comm=team, **options))
        finally:
            team.Free()

    def lead(self, path: str, *order: Any) -> tuple[float, Any]:
        return self.search([path], *self.post.broadcast(order))

    def seconds(self, path: str, *order: Any) -> float:
        return self.lead(path, "count", *order)[0]

    def time(
        self, sweep: Sweep, matcher: Matcher, text: memoryview, expected: Callable[[int], Any], row: Result
    ) -> Iterator[Result]:
        self.matcher = self.post.broadcast(matcher)
        part = text[: affordable_size(matcher, text, sweep.seconds)]
        counts: Sequence[int] = expected(len(part))[0]
        teams = list(product(sweep.ranks, sweep.threads))
        with tempfile.NamedTemporaryFile(prefix="hayrake-bench-") as file:
            file.write(part)
            file.flush()
            for piece_size in sweep.piece_sizes:
                options = {"piece_size": piece_size, "ship": sweep.ship}
                row = replace(row, piece_size=piece_size, searched=len(part), matches=sum(counts))
                rows = [replace(row, ranks=ranks, threads=threads) for ranks, threads in teams]
                for each, team in zip(rows, teams, strict=True):
                    check(each, self.lead(file.name, "count_by_pattern", *team, options)[1] == counts)
                times = shortest_times(
                    [partial(self.seconds, file.name, *team, options) for team in teams], sweep.seconds
                )
                for each, seconds in zip(rows, times, strict=True):
                    yield replace(each, seconds=seconds, speed_up=times[0] / seconds)
