"""`Job`: runs a plan's pieces on this thread, on a crew or on a cluster, and hands their results over in order."""

from __future__ import annotations

from itertools import chain
from time import monotonic

from hayrake.jobs.plan import SMALLEST_PIECE, Piece, Plan
from hayrake.jobs.reader import Reader
from hayrake.jobs.searcher import recycle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Protocol

    from hayrake.base.memory import Block
    from hayrake.jobs.crew import Report
    from hayrake.jobs.decoding import Decoding
    from hayrake.jobs.receiver import Receiver
    from hayrake.jobs.searcher import Searcher
    from hayrake.jobs.walk import Input
    from hayrake.matcher import Matcher

    class Helpers(Protocol):
        """What `Crew` does with threads, and the cluster's master with ranks."""

        def has_room(self, out: int) -> bool: ...
        def submit(self, number: int, piece: Piece) -> None: ...
        def collect(self) -> Report: ...
        def deliver(self, number: int, result: Any, receive: Callable[[Any], None]) -> None: ...


# Seconds of searching before threads join in: about what it costs to import and start them.
TIME_ALONE = 0.004
# Threads only slow a job that spends less than this share of its time searching, and the rest on a pipe, say.
LEAST_SHARE = 0.25
END = Piece()


class Task:
    """What to do with every piece: search it with `kind(matcher, *arguments)`. It can be sent to other ranks."""

    def __init__(self, decoding: Decoding, kind: Callable[..., Searcher], *arguments: object) -> None:
        self.decoding, self.kind, self.arguments = decoding, kind, arguments

    def new_reader(self, matcher: Matcher, host: str | None = None) -> Reader:
        return Reader(self.kind(matcher, *self.arguments), self.decoding, host)


class Job:
    """`progress` is told how many bytes of the inputs are done."""

    def __init__(self, matcher: Matcher, task: Task, inputs: Iterable[Input], receiver: Receiver) -> None:
        self.matcher, self.task, self.receiver = matcher, task, receiver
        self.reader = task.new_reader(matcher)
        self.plan = Plan(inputs, self.reader.searcher, task.decoding, receiver)
        self.progress: Callable[[int], None] = lambda reached: None

    def run(self) -> None:
        """Search on this machine. Threads start only once there is enough work to repay them."""
        threads = self.plan.searchers = self.matcher._scanner.threads
        self.plan.local = True
        pieces = iter(self.plan)
        worthwhile = self.plan.smallest != SMALLEST_PIECE  # a size that was chosen is meant for threads
        searching, since = 0.0, monotonic()
        for piece in filter(None, pieces):
            if threads > 1 and (worthwhile or piece.cost > 3 * SMALLEST_PIECE):
                self.run_on_threads(threads, piece, pieces)
                return
            began = monotonic()
            self.receive_own(self.reader.run(piece.steps, self.receive_own))
            now = monotonic()
            searching += now - began
            if searching > TIME_ALONE:
                worthwhile, searching, since = searching > LEAST_SHARE * (now - since), 0.0, now
            self.progress(piece.reached)
            if self.receiver.finished:
                break
        self.receiver.finish()

    def run_on_threads(self, threads: int, first: Piece, others: Iterator[Piece | None]) -> None:
        from hayrake.jobs.crew import Crew

        crew = Crew(lambda: self.task.new_reader(self.matcher), threads)
        try:
            self.share(crew, chain([first], others))
        finally:
            crew.stop()

    def share(self, helpers: Helpers, pieces: Iterator[Piece | None]) -> None:
        """Keep the helpers supplied, and hold each result back until those before it have been received."""
        out: dict[int, tuple[Piece, list[tuple[Any, bool]]]] = {}  # by number: each piece, and what has come of it
        turn = 0
        pausing = planned = False
        while not self.receiver.finished:
            while not planned and (not out or (not pausing and helpers.has_room(len(out)))):
                piece = next(pieces, END)
                pausing, planned = piece is None, piece is END
                if piece is not None and not planned:
                    helpers.submit(turn + len(out), piece)
                    out[turn + len(out)] = piece, []
                    piece.steps = []  # they may hold its text
            if not out:
                break
            number, result, last = helpers.collect()
            out[number][1].append((result, last))
            while turn in out and out[turn][1] and not self.receiver.finished:
                result, last = out[turn][1].pop(0)
                out[turn][0].result_size += len(result)
                helpers.deliver(turn, result, self.receive)
                if last:
                    self.retire(out.pop(turn)[0])
                    turn += 1
        self.receiver.finish()

    def retire(self, piece: Piece) -> None:
        self.plan.density = max(piece.result_size / (piece.cost + 1), self.plan.density / 2)
        self.progress(piece.reached)

    def receive_own(self, result: Block) -> None:
        self.receive(result)
        recycle(result)

    def receive(self, result: object) -> None:
        self.matcher._check_file()
        self.receiver.receive(result)
