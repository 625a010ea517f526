"""`Plan`: divides the inputs into pieces, lazily and in order."""

from __future__ import annotations

import errno
import os
import stat
from itertools import chain

from hayrake.jobs.decoding import BLOCK_SIZE, describe, open_input
from hayrake.jobs.streams import stream_steps
from hayrake.jobs.walk import Batch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from io import BufferedReader

    from hayrake.jobs.decoding import Decoding
    from hayrake.jobs.reader import Step
    from hayrake.jobs.receiver import Receiver
    from hayrake.jobs.searcher import Searcher
    from hayrake.jobs.walk import Input

# Opening a file takes as long as searching about this many bytes.
FILE_COST = 8 << 10
# Where the end of a job is known, pieces shrink so that what is left would always give each searcher this many.
TURNS_LEFT = 16
# They stop shrinking at this fraction of a searcher's share, as tiny ones leave it idle whenever another stalls.
MOST_TURNS = 768
MOST_INPUTS_AHEAD = 4096
SMALLEST_PIECE = 1 << 20
# Where matches are dense, pieces shrink until their results are this size, so that many can wait their turn.
RESULT_SIZE = 2 << 20


def count_of(status: object) -> int:
    """How many inputs this is the status of."""
    return len(status.paths) if isinstance(status, Batch) else 1


class Piece:
    """`cost` is in bytes. `reached` is how many bytes of the inputs this piece and those before it cover."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.cost = self.reached = self.result_size = 0


class Plan:
    """Iterate over it for the pieces. None comes before any wait for input: show what there is, then ask again.

    Whoever searches the pieces sets these first:

    searchers  how many there are
    turns      where the end is not known, pieces grow as long as each searcher would have had this many by then
    smallest   the limits on a piece's size
    largest
    ships      pieces carry their text, as searchers cannot read the files
    local      searchers are threads of this process, and so share its standard input
    """

    def __init__(self, inputs: Iterable[Input], searcher: Searcher, decoding: Decoding, receiver: Receiver) -> None:
        self.inputs, self.searcher, self.decoding, self.receiver = inputs, searcher, decoding, receiver
        self.searchers, self.turns, self.ships, self.local = 1, 4, False, False
        self.smallest, self.largest = SMALLEST_PIECE, 8 * SMALLEST_PIECE
        self.label = b"(standard input)"
        # With nothing else to do, the searchers share a compressed file, which the planner decodes.
        self.one_input = False
        self.piece, self.number, self.reached = Piece(), 0, 0
        self.total = 0  # bytes, if known
        self.density = 0.0  # bytes of result for each byte searched, lately

    def __iter__(self) -> Iterator[Piece | None]:
        size = self.piece_size(0)
        for path, status in self.inputs:
            self.number += count_of(status)
            if isinstance(status, Batch):
                self.add_small(status.paths, status.sizes)
            elif isinstance(status, OSError):
                self.fail(path or self.label, status, False)
            elif path is None and self.can_split_standard_input(status):
                os.lseek(0, status.st_size, os.SEEK_SET)  # where reading it would have left it
                yield from self.plan_ranges(None, status)
            elif path is None or self.ships or not stat.S_ISREG(status.st_mode) or not status.st_size:
                yield from self.plan_stream(path, status)
            elif status.st_size <= self.smallest and not self.one_input:
                self.add_small([path], [status.st_size])
            else:
                yield from self.plan_large(path, status)
            if self.piece.cost >= size:
                yield self.cut()
                size = self.piece_size(0)
        if self.piece.steps:
            yield self.cut()

    def look_ahead(self) -> None:
        """Learn the size of the job, unless it has very many inputs."""
        inputs, first, count = iter(self.inputs), [], 0
        for path, status in inputs:
            first.append((path, status))
            if (count := count + count_of(status)) >= MOST_INPUTS_AHEAD:
                break
        else:
            self.total = sum(status.st_size for _, status in first if not isinstance(status, OSError))
        self.inputs = chain(first, inputs)

    def piece_size(self, coming: int) -> int:
        if self.total:
            share = max((self.total - self.reached) // TURNS_LEFT, self.total // MOST_TURNS) // self.searchers
        else:
            share = (self.reached + coming) // (self.turns * self.searchers)
        if share * self.density > RESULT_SIZE:
            share = int(RESULT_SIZE / self.density)
        return min(max(share & -4096, self.smallest), self.largest)

    def cut(self) -> Piece:
        piece, self.piece = self.piece, Piece()
        piece.reached = self.reached
        return piece

    def add(self, step: Step, cost: int, size: int = 0) -> None:
        self.piece.steps.append(step)
        self.piece.cost += cost
        self.reached += size

    def add_small(self, paths: list[bytes], sizes: list[int]) -> None:
        steps = self.piece.steps
        if not steps or steps[-1][0] != "read_small":
            steps.append(("read_small", [], []))
        steps[-1][1].extend(paths)
        steps[-1][2].extend(sizes)
        self.piece.cost += sum(sizes) + FILE_COST * len(sizes)
        self.reached += sum(sizes)

    def fail(self, name: bytes, error: OSError, opened: bool) -> None:
        self.add(("begin", name), FILE_COST)
        self.add(("fail", os.fsencode(describe(error, os.fsdecode(name))), opened), 0)

    def is_done(self) -> bool:
        """Whether the receiver has had enough of the input in hand."""
        return self.receiver.inputs == self.number and bool(self.receiver.input_done)

    def can_split_standard_input(self, status: os.stat_result) -> bool:
        """Whether it is a large, plain file, as after `< log`, that nothing has read from yet."""
        if not self.local or not stat.S_ISREG(status.st_mode) or status.st_size <= self.smallest:
            return False
        return os.lseek(0, 0, os.SEEK_CUR) == 0 and self.decoding.is_plain(0)

    def plan_large(self, path: bytes, status: os.stat_result) -> Iterator[Piece | None]:
        try:
            with open(path, "rb") as file:
                plain = self.decoding.is_plain(file.fileno())
        except OSError as error:
            self.fail(path, error, False)
            return
        if not plain and self.one_input:
            yield from self.plan_stream(path, status)
        elif not plain or status.st_size <= self.smallest:
            self.add(("read_whole", path, status.st_size), status.st_size, status.st_size)
        else:
            yield from self.plan_ranges(path, status)

    def plan_ranges(self, path: bytes | None, status: os.stat_result) -> Iterator[Piece]:
        name = self.label if path is None else path
        self.add(("begin", name), FILE_COST)
        start, end = 0, status.st_size
        while start < end and not self.is_done():
            stop = start + self.piece_size(end - start)
            size = min(stop, end) - start
            self.add(("read_range", path, name, end, status.st_ino, start, start + size), size, size)
            start += size
            if stop <= end:
                yield self.cut()
        self.reached += end - start

    def plan_stream(self, path: bytes | None, status: os.stat_result) -> Iterator[Piece | None]:
        name = self.label if path is None else path
        if stat.S_ISDIR(status.st_mode):
            self.fail(name, OSError(errno.EISDIR, os.strerror(errno.EISDIR)), True)
            return
        if not stat.S_ISREG(status.st_mode) and self.number > 1:  # even opening it may wait
            yield self.cut()
            yield None
        try:
            file = open_input(path)
        except OSError as error:
            self.fail(name, error, False)
            return
        with file:
            self.add(("begin", name), FILE_COST)
            yield from self.plan_windows(file, os.fsdecode(name), stat.S_ISREG(status.st_mode))

    def plan_windows(self, file: BufferedReader, name: str, regular: bool) -> Iterator[Piece | None]:
        size, before = min(self.smallest, 64 * BLOCK_SIZE), self.reached
        for step in stream_steps(file, name, self.decoding, self.searcher, size):
            if step is not None:
                self.add(step, len(step[1]))
                self.reached = before + file.tell() if regular else self.reached + len(step[1])
            if self.piece.steps and (step is None or self.piece.cost >= size):
                yield self.cut()
            if step is None:
                yield None
            if self.is_done():
                break
