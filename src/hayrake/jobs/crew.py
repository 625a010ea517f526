"""`Crew`: threads that search the pieces they are given, and post the results as they come."""

from __future__ import annotations

import threading
from queue import Queue, SimpleQueue

from hayrake.jobs.searcher import recycle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hayrake.jobs.plan import Piece
    from hayrake.jobs.reader import Reader, Step

# The number of a piece, some of its result, and whether that is the end of it.
Report = tuple[int, "Any", bool]

# Bytes of results that may wait for their turn, for each thread. Beyond that a thread waits too.
BACKLOG = 24 << 20
# Pieces that may be out for each thread, so that one slow piece does not leave the others idle.
LEAD = 16


class StoppedError(Exception):
    pass


class Crew:
    """Pieces are started in the order given. Every result must be `release`d, once it takes no more memory."""

    def __init__(self, new_reader: Callable[[], Reader], size: int) -> None:
        self.size = size
        self.inbox: SimpleQueue[tuple[int, list[Step]] | None] = SimpleQueue()
        # In Python 3.11 a SimpleQueue waits for ever if a short timeout runs out at the wrong moment.
        self.outbox: Queue[Report | BaseException] = Queue()
        self.room = threading.Condition()
        self.backlog, self.unfinished, self.stopped = 0, 0, False
        self.unreleased: dict[int, int] = {}  # results, by piece
        self.new_reader = new_reader
        self.readers: list[Reader] = []
        self.threads: list[threading.Thread] = []

    def has_room(self, out: int) -> bool:
        """Whether to submit another piece, when `out` have been submitted and not yet received in full."""
        return self.unfinished < 3 * self.size and out < LEAD * self.size and self.backlog <= BACKLOG * self.size

    def submit(self, number: int, piece: Piece) -> None:
        self.start(number, piece.steps)

    def start(self, number: int, steps: list[Step]) -> None:
        self.inbox.put((number, steps))
        self.unfinished += 1
        if len(self.threads) < min(self.unfinished, self.size):
            self.readers.append(self.new_reader())
            self.threads.append(threading.Thread(target=self.work, args=self.readers[-1:], daemon=True))
            self.threads[-1].start()

    def collect(self, timeout: float | None = None) -> Report:
        """The next report from any thread. Raises what a thread raised, or `queue.Empty` after the timeout."""
        report = self.outbox.get(timeout=timeout)
        if isinstance(report, BaseException):
            raise report
        self.unfinished -= report[2]
        return report

    def deliver(self, number: int, result: Any, receive: Callable[[Any], None]) -> None:
        receive(result)
        self.release(number, result)

    def release(self, number: int, result: Any) -> None:
        with self.room:
            self.backlog -= len(result)
            if left := self.unreleased.pop(number) - 1:
                self.unreleased[number] = left
            self.room.notify_all()
        recycle(result)

    def stop(self) -> None:
        with self.room:
            self.stopped = True
            self.room.notify_all()
        for reader in self.readers:
            reader.searcher.cancelled = True
            self.inbox.put(None)
        for thread in filter(threading.Thread.is_alive, self.threads):  # Ctrl-C may have come as one was starting
            thread.join()

    def work(self, reader: Reader) -> None:
        number = 0

        def post(result: Any, last: bool = False) -> None:
            with self.room:
                # Every piece may have one result waiting, or the one whose turn it is could be shut out for ever.
                while self.backlog > BACKLOG * self.size and number in self.unreleased and not self.stopped:
                    self.room.wait()
                if self.stopped:
                    raise StoppedError
                self.backlog += len(result)
                self.unreleased[number] = self.unreleased.get(number, 0) + 1
            self.outbox.put((number, result, last))

        try:
            while task := self.inbox.get():
                number, steps = task
                post(reader.run(steps, post), True)
        except BaseException as error:
            self.outbox.put(error)
