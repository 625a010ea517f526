"""Search files with every rank of an MPI job. It needs the `mpi` extra.

Every rank of the communicator makes the same call, with the same matcher. Rank 0's paths are searched, and rank 0 gets
the answer, which is what the matcher gives in one process. The others get None. An error is raised on every rank.

    comm        the communicator, by default COMM_WORLD
    piece_size  the bytes that a rank takes at a time; by default it suits the job
    ship        rank 0 reads the files and sends their bytes, for hosts that share no file system
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from hayrake.cluster.post import MPI, ClusterError
from hayrake.cluster.ranks import Master, Worker
from hayrake.jobs.decoding import Decoding
from hayrake.jobs.job import Job, Task
from hayrake.jobs.occurrences import CandidateSearcher, counting_searcher
from hayrake.jobs.receiver import Counter, Gatherer, Receiver
from hayrake.jobs.walk import Walk
from hayrake.matcher import Matcher
from hayrake.options import whole_number
from hayrake.scan.matches import Matches

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

__all__ = ["ClusterError", "count", "count_by_pattern", "find_all"]

Paths = Iterable[str | bytes | os.PathLike[str] | os.PathLike[bytes]]
AnyReceiver = TypeVar("AnyReceiver", bound=Receiver)


def find_all(
    matcher: Matcher, paths: Paths, *, comm: Intracomm | None = None, piece_size: int | None = None, ship: bool = False
) -> list[Matches] | None:
    """The matches of each path."""
    gatherer = search(CandidateSearcher, Gatherer, matcher, paths, comm, piece_size, ship)
    return None if gatherer is None else gatherer.found


def count(
    matcher: Matcher, paths: Paths, *, comm: Intracomm | None = None, piece_size: int | None = None, ship: bool = False
) -> int | None:
    """How many matches the paths have in all."""
    counter = search(counting_searcher, Counter, matcher, paths, comm, piece_size, ship)
    return None if counter is None else counter.total


def count_by_pattern(
    matcher: Matcher, paths: Paths, *, comm: Intracomm | None = None, piece_size: int | None = None, ship: bool = False
) -> list[int] | None:
    """How many matches each pattern has, in all the paths together."""
    counter = search(counting_searcher, Counter, matcher, paths, comm, piece_size, ship)
    return None if counter is None else counter.tolist()


def search(
    searcher: Callable[..., Any],
    receiver: Callable[..., AnyReceiver],
    matcher: Matcher,
    paths: Paths,
    comm: Intracomm | None,
    piece_size: int | None,
    ship: bool,
) -> AnyReceiver | None:
    comm = MPI.COMM_WORLD if comm is None else comm
    if comm.rank:
        Worker(comm).serve(lambda: matcher)
        return None
    with Master(comm) as master:
        if isinstance(paths, str | bytes | os.PathLike):
            raise TypeError("paths must be an iterable of paths, not a bare one: put it in a list")
        size = None if piece_size is None else whole_number("piece_size", piece_size, 1, 1 << 40)
        results = receiver(matcher, refuse)
        task = Task(Decoding(text=False), searcher)
        master.lead(Job(matcher, task, Walk().inputs(map(os.fsencode, paths)), results), size, ship)
    return results


def refuse(message: str) -> None:
    raise OSError(message)
