"""`Scanner`: drives a source through the finder into a sink, on one thread or on several.

Every search starts alone and times itself. Threads join in only if what is left would take long enough to gain,
so the decision suits the engine, the text and the machine with no table of thresholds.
"""

from __future__ import annotations

import cython
from cython.cimports.cpython.buffer import PyObject_CheckBuffer
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.hayrake.base.system import now
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.scan.finder import Finder
from cython.cimports.hayrake.scan.layout import EVERY
from cython.cimports.hayrake.scan.sinks import Sink
from cython.cimports.hayrake.scan.source import Source
from cython.cimports.hayrake.scan.worker import Worker

from hayrake.options import default_threads

# Below this many units, giving up the GIL and reading the clock would cost more than the search.
SMALL = 2048
# Seconds of work in a part: short enough to balance the threads, and long enough to hide the cost of a part.
PART_TIME = cython.declare(cython.double, 100e-6)
# Seconds without the GIL between looks for Ctrl-C. Taking it back from a busy thread costs 5 ms.
QUIET_TIME = 0.05
# Seconds of work that are worth sharing. A thread that wakes on a busy core can hold the others up for a millisecond.
LEAST_SHARED_TIME = cython.declare(cython.double, 1e-3)
# The spans that a part may hold, which bounds memory however dense the matches are.
MOST_SPANS = cython.declare(Size, 64 << 10)


def part_size(pace: cython.double, chunk_size: Size) -> Size:
    """`pace` is the seconds that a unit has been taking."""
    return chunk_size * max(1, cython.cast(Size, min(PART_TIME / (pace + 1e-12), 4e6)) // chunk_size)


def room_for(sink: Sink) -> Size:
    return max(1, min(MOST_SPANS, sink.limit - sink.total)) if sink.want == EVERY else MOST_SPANS


@cython.final
@cython.cclass
class Scanner:
    """With a `chunk_size`, which is for experiments and tests, each chunk is a part and threads always join in."""

    def __init__(self, finder: Finder, threads: int | None, chunk_size: Size = 0) -> None:
        self.finder, self.threads = finder, threads or default_threads()
        self.chunk_size, self.fixed_parts = chunk_size or finder.chunk_size, chunk_size > 0
        self.least_shared_time = 0 if chunk_size else PART_TIME if threads else LEAST_SHARED_TIME

    def takes(self, text: object) -> cython.bint:
        """Whether it is a str or a buffer. A str that these patterns cannot search is an error."""
        if not isinstance(text, str):
            return PyObject_CheckBuffer(text)
        if not self.finder.rule.unicode:
            raise TypeError("these patterns are bytes, so they cannot search a str: encode it, or use str patterns")
        return True

    def hire(self) -> Worker:
        """Take a worker from the stack of idle ones, which the GIL protects."""
        worker = self.idle
        if worker is None:
            return Worker(self.finder, self.chunk_size)
        self.idle = worker.next_idle
        return worker

    def rest(self, worker: Worker) -> cython.void:
        if worker.next_idle is not self.idle:  # seldom, and counting references is much of a short search
            worker.next_idle = self.idle
        self.idle = worker

    def scan(self, source: Source, sink: Sink) -> cython.int:
        """Move `source.start` on until it reaches `source.stop`, or the sink its limit."""
        worker = self.hire()
        while source.start < source.stop and sink.total < sink.limit:
            if source.stop - source.start <= SMALL and source.file < 0 and not self.fixed_parts:
                worker.part.start, worker.part.stop = source.start, source.stop
                worker.search(source, worker.part, sink.want, room_for(sink))
                worker.part.deliver(source, sink)
                continue
            with cython.nogil:
                pace = self.scan_alone(worker, source, sink)
            if pace:
                if worker.team is None:
                    from hayrake.scan.threads import Team  # loads OpenMP, which small searches never need

                    worker.team = Team(self.finder, self.chunk_size, self.threads)
                worker.team.scan(source, sink, 1.0 if self.fixed_parts else pace)
            PyErr_CheckSignals()
        self.rest(worker)
        return 0

    def scan_alone(self, worker: Worker, source: Source, sink: Sink) -> cython.double:
        """Search for a while. Return the pace if threads should take over, and else zero."""
        began = last = now()
        # The first step is small, and smaller still for a search that may stop at its first match.
        step: Size = (
            self.chunk_size if self.fixed_parts else min(self.chunk_size, 2 * SMALL if sink.limit == 1 else 32 * SMALL)
        )
        parts: Size = 0
        while source.start < source.stop and sink.total < sink.limit and last - began < QUIET_TIME:
            worker.part.start, worker.part.stop = source.start, min(source.start + step, source.stop)
            worker.search(source, worker.part, sink.want, room_for(sink))
            worker.part.deliver(source, sink)
            covered: Size = min(sink.barrier - source.origin, source.stop) - source.start if sink.selects else 0
            if covered > SMALL:  # nothing inside a long match can be chosen, and another may well follow it
                source.start, step, last = source.start + covered, 1, now()
                continue
            time = now()
            pace: cython.double = (time - last + 1e-9) / (worker.part.reached - worker.part.start)
            last, parts = time, parts + 1
            # The first part is no guide, as it runs on cold caches. A search that may stop early gets a longer trial.
            tried: cython.bint = parts > 1 and (sink.limit > 1 or time - began > self.least_shared_time)
            worth: cython.bint = pace * (source.stop - source.start) > self.least_shared_time
            if self.threads > 1 and tried and worth and worker.part.reached == worker.part.stop:
                return pace
            step = self.chunk_size if self.fixed_parts else min(4 * step, part_size(pace, self.chunk_size))
        return 0

    def first_undecided(self, source: Source, start: Size, stop: Size) -> Size:
        """For a stream whose text so far ends at `stop`: the first start from `start` that more text may change."""
        worker = self.hire()
        length, source.length = source.length, stop
        try:
            worker.chunk.load(source, start, stop)
        finally:
            source.length = length
        if worker.chunk.starts:
            start = worker.chunk.unit_at(self.finder.first_undecided(worker.chunk))
        self.rest(worker)
        return start
