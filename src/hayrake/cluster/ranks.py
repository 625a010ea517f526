"""The master, which hands out pieces on demand and searches too, and the workers.

    worker: seat ->   <- task   <- piece ...   result ... ->   <- fetch ...   <- end   bye ->

A worker that fails says so in place of any letter, and the master then ends the job for all. So none is left waiting.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from queue import Empty
from types import TracebackType
from typing import Any

from hayrake.cluster.hosts import Seat, host_name, seat_of, share_cores
from hayrake.cluster.post import MPI, ClusterError, Naps, Parcel, Post
from hayrake.jobs.crew import LEAD, Crew, Report
from hayrake.jobs.job import Job
from hayrake.jobs.plan import Piece
from hayrake.jobs.reader import NotSharedError
from hayrake.matcher import Matcher

# Pieces that a thread may have at once: one to search, and the others so that it need not wait for a busy master.
PIECES_IN_HAND = 3
# Enough that the last pieces of a slow rank are a small part of the job.
TURNS = 128
LARGEST_PIECE = 128 << 20
SHIPPED_PIECE = 4 << 20
# Bytes of results that the master fetches ahead of their turn, and of pieces that it may have on their way out.
MASTER_MEMORY = 32 << 20


def reason(error: BaseException) -> str:
    if isinstance(error, NotSharedError):
        return f"{error}. If the hosts share no file system, use --ship"
    return "out of memory" if isinstance(error, MemoryError) else str(error) or type(error).__name__


class Master:
    """Rank 0. Leaving its `with` block ends the workers' part, and gives them any error."""

    def __init__(self, comm: MPI.Intracomm) -> None:
        self.post = Post(comm)
        self.workers = range(1, comm.size)
        self.free: deque[int] = deque()  # a rank for each piece that it could take
        self.parcels: set[Parcel] = set()
        self.fetched = self.most_out = 0

    def __enter__(self) -> Master:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        for rank in self.workers:
            self.post.send(rank, "end", None if error is None else reason(error))
        for parcel in self.parcels:
            if parcel.request is not None:  # MPI must not be left with a receive under way
                parcel.open()
        letters, left = self.post.letters(), len(self.workers)
        while left:
            left -= next(letters)[1][0] == "bye"
        self.post.close()

    def lead(self, job: Job, piece_size: int | None, ship: bool) -> None:
        threads = share_cores(self.gather_seats(seat_of(job.matcher)))
        for rank in self.workers:
            self.post.send(rank, "task", job.task, threads[rank])
        for turn in range(PIECES_IN_HAND * max(threads)):
            self.free += [rank for rank, count in enumerate(threads) if turn < PIECES_IN_HAND * count]
        plan = job.plan
        plan.searchers, plan.turns, plan.ships, plan.largest = sum(threads), TURNS, ship, LARGEST_PIECE
        if piece_size or ship:
            plan.smallest = plan.largest = piece_size or SHIPPED_PIECE
        plan.look_ahead()
        self.most_out = LEAD * plan.searchers
        self.crew = Crew(partial(job.task.new_reader, job.matcher), threads[0])
        try:
            job.share(self, iter(plan))
        finally:
            self.crew.stop()

    def gather_seats(self, own: Seat) -> list[Seat]:
        seats, letters = {0: own}, self.post.letters()
        for _ in self.workers:
            source, (subject, seat) = next(letters)
            if subject == "failed":
                raise ClusterError(seat)
            if seat.fingerprint != own.fingerprint:
                raise ClusterError(
                    f"rank {source} has other patterns or options than rank 0. Their order counts: sort any set"
                )
            seats[source] = seat
        return [seats[rank] for rank in range(len(seats))]

    def has_room(self, out: int) -> bool:
        return bool(self.free) and out < self.most_out and self.post.unsent < MASTER_MEMORY

    def submit(self, number: int, piece: Piece) -> None:
        if rank := self.free.popleft():
            self.post.send(rank, "piece", number, piece.steps)
        else:
            self.crew.start(number, piece.steps)

    def collect(self) -> Report:
        naps = Naps()
        while True:
            self.post.push()
            letter = self.post.poll() if self.workers else None
            try:
                rank, report = (
                    (letter[0], self.unwrap(*letter))
                    if letter
                    else (0, self.crew.collect(naps.next(self.post.is_busy())))
                )
            except Empty:
                continue
            if report[2]:
                self.free.append(rank)
            return report

    def unwrap(self, source: int, letter: tuple[Any, ...]) -> Report:
        if letter[0] == "failed":
            raise ClusterError(letter[1])
        _, number, last, size, contents = letter
        parcel = Parcel(self.post, source, size, contents)
        self.parcels.add(parcel)
        if self.fetched + size <= MASTER_MEMORY:
            parcel.fetch()
        self.fetched += 0 if parcel.buffer is None else size
        return number, parcel, last

    def deliver(self, number: int, result: Any, receive: Callable[[Any], None]) -> None:
        if not isinstance(result, Parcel):
            self.crew.deliver(number, result, receive)
            return
        self.fetched -= 0 if result.buffer is None else len(result)
        contents = result.open()
        self.parcels.remove(result)
        receive(contents)


class Worker:
    """Any other rank."""

    def __init__(self, comm: MPI.Intracomm) -> None:
        self.post = Post(comm)
        self.crew: Crew | None = None

    def serve(self, get_matcher: Callable[[], Matcher]) -> None:
        """Search until the master ends the job. Raise ClusterError if that was for a failure, on any rank."""
        try:
            matcher = get_matcher()
            self.post.send(0, "seat", seat_of(matcher))
            failure = self.search(matcher)
        except (Exception, KeyboardInterrupt) as error:
            where = "" if isinstance(error, NotSharedError) else f"rank {self.post.comm.rank} on {host_name()}: "
            self.post.send(0, "failed", where + reason(error))
            failure = next(letter[1] for _, letter in self.post.letters() if letter[0] == "end")
        if self.crew:
            self.crew.stop()
        self.post.send(0, "bye")
        self.post.close()
        if failure is not None:
            raise ClusterError(failure)

    def search(self, matcher: Matcher) -> str | None:
        """Return the master's reason for ending, or None if all went well."""
        _, (subject, *body) = next(self.post.letters())
        if subject == "end":
            return body[0]
        task, threads = body
        crew = self.crew = Crew(partial(task.new_reader, matcher, host_name()), threads)
        naps = Naps()
        while True:
            kept = len(self.post.kept)
            while letter := self.post.poll():
                subject, *body = letter[1]
                if subject == "end":
                    return body[0]
                crew.start(*body)
            if self.post.push() or len(self.post.kept) < kept:
                naps = Naps()
            if crew.unfinished == PIECES_IN_HAND * threads and not self.post.is_busy():
                naps.slept = 1  # no piece can come before a result has gone
            try:
                number, result, last = crew.collect(naps.next(self.post.is_busy()))
            except Empty:
                continue
            self.post.send_result(number, result, last, partial(crew.release, number, result))
            naps = Naps()
