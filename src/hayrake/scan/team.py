"""`Team`: OpenMP threads that search one source together. Import it through `threads`.

The work goes in rounds. Threads take the round's parts as they become free, and one of them first delivers the parts
of the round before to the sink, in order. So selection and output overlap with the search, and nobody waits for a turn.
"""

from __future__ import annotations

import cython
from cython import cfunc, exceptval, nogil, pointer
from cython.cimports.hayrake.base.memory import Block, zeros
from cython.cimports.hayrake.base.system import now
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.openmp import omp_pause_resource_all, omp_pause_soft
from cython.cimports.hayrake.scan.scanner import QUIET_TIME, part_size, room_for
from cython.cimports.hayrake.scan.sinks import Sink
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.scan.worker import Part, Worker
from cython.parallel import prange, threadid

# More parts in a round even out the threads, but each holds its matches until the next round.
PARTS_PER_THREAD = cython.declare(Size, 8)
LEAST_PARTS = cython.declare(Size, 48)
# Seconds of work for which it is worth waking each thread past the second.
WORK_PER_THREAD = cython.declare(cython.double, 250e-6)


def dismiss_threads() -> None:
    omp_pause_resource_all(omp_pause_soft)


@cython.final
@cython.cclass
class Team:
    size: cython.int
    active: cython.int
    chunk_size: Size
    round_size: Size
    members: list[object]
    addresses: Block
    workers: pointer[cython.p_void]
    parts: pointer[cython.p_void]  # two rounds' worth

    def __init__(self, finder: Finder, chunk_size: Size, size: cython.int) -> None:
        self.size, self.chunk_size, self.round_size = size, chunk_size, max(size * PARTS_PER_THREAD, LEAST_PARTS)
        self.members = [
            *[Worker(finder, chunk_size) for _ in range(size)],
            *[Part() for _ in range(2 * self.round_size)],
        ]
        # Without the GIL a list cannot be indexed, but an array of its members' addresses can.
        self.addresses = zeros(8 * len(self.members))
        self.workers = cython.cast(pointer[cython.p_void], self.addresses.data)
        self.parts = self.workers + size
        for index, member in enumerate(self.members):
            self.workers[index] = cython.cast(cython.p_void, member)

    def scan(self, source: Source, sink: Sink, pace: cython.double) -> None:
        """Search for a while. A `pace` of a second makes every part one chunk."""
        self.active = cython.cast(cython.int, min(2 + pace * (source.stop - source.start) / WORK_PER_THREAD, self.size))
        with cython.nogil:
            self.run_rounds(source, sink, pace)

    @cfunc
    @nogil
    @exceptval(-1)
    def run_rounds(self, source: Source, sink: Sink, pace: cython.double) -> cython.int:
        began = last = now()
        current, previous = self.parts, self.parts + self.round_size
        waiting: Size = 0
        start: Size = source.start
        while start < source.stop and sink.total < sink.limit and last - began < QUIET_TIME:
            # Parts stay the same size to the end of a round, so the last round is cut finer to end evenly.
            step: Size = min(
                part_size(pace, self.chunk_size), max((source.stop - start) // self.round_size + 1, self.chunk_size)
            )
            count: Size = min((source.stop - start + step - 1) // step, self.round_size)
            for index in range(count):
                cython.cast(Part, current[index]).start = start + index * step
                cython.cast(Part, current[index]).stop = min(start + (index + 1) * step, source.stop)
            self.run_round(source, sink, current, count, previous, waiting)
            waiting = 1
            while waiting < count and cython.cast(Part, current[waiting - 1]).reached == start + waiting * step:
                waiting += 1
            reached: Size = cython.cast(Part, current[waiting - 1]).reached
            time = now()
            pace = pace if pace >= 1 else (time - last) * self.active / (reached - start)
            current, previous, start, last = previous, current, reached, time
            if waiting < count:  # a part filled up, which voids those after it
                break
        return self.deliver(source, sink, previous, waiting)

    @cfunc
    @nogil
    @exceptval(-1)
    def run_round(
        self,
        source: Source,
        sink: Sink,
        current: pointer[cython.p_void],
        count: Size,
        previous: pointer[cython.p_void],
        waiting: Size,
    ) -> cython.int:
        want: cython.int = sink.want
        room: Size = room_for(sink)
        task: Size
        for task in prange(count + 1, num_threads=self.active, schedule="dynamic"):
            if task == 0:
                self.deliver(source, sink, previous, waiting)
            else:
                thread = threadid()
                cython.cast(Worker, self.workers[thread]).search(
                    source, cython.cast(Part, current[task - 1]), want, room
                )
        return 0

    @cfunc
    @nogil
    @exceptval(-1)
    def deliver(self, source: Source, sink: Sink, parts: pointer[cython.p_void], count: Size) -> cython.int:
        for index in range(count):
            if sink.total < sink.limit:
                cython.cast(Part, parts[index]).deliver(source, sink)
        return 0
