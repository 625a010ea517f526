"""`--mpi`: rank 0 runs the command, and the others need nothing but what it sends them, the patterns included."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType

from hayrake.base.memory import borrow
from hayrake.base.strings import Strings, pack
from hayrake.cli.console import ERROR, complain
from hayrake.cli.parsing import Settings
from hayrake.cli.recipe import differ_only_in_threads
from hayrake.cluster.post import MPI, ClusterError, Post
from hayrake.cluster.ranks import Master, Worker, reason
from hayrake.matcher import Matcher
from hayrake.options import Options

# Seconds that the workers get to stop after a failure, before MPI is told to kill them.
GRACE = 3.0


class CommandMaster(Master):
    announced = False

    def announce(self, patterns: Strings, options: Options, saved: str | None = None) -> None:
        self.announced = True
        self.post.broadcast((bytes(patterns.text), bytes(patterns.offsets), patterns.unicode, options, saved))

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        deadline = threading.Timer(GRACE, abort, [error])
        if error is not None:
            deadline.start()
        if not self.announced:
            self.announce(pack([], "pattern"), Options())
        super().__exit__(kind, error, trace)
        deadline.cancel()


def abort(error: BaseException) -> None:
    complain(reason(error))
    MPI.COMM_WORLD.Abort(ERROR)


def announced_matcher(post: Post) -> Matcher:
    """A saved matcher spares the building, if this host has the same one under the same name."""
    text, offsets, unicode, options, path = post.broadcast()
    if path and os.path.isfile(path):
        with suppress(OSError, ValueError):
            saved = Matcher.load(path)
            same = (bytes(saved._patterns.text), bytes(saved._patterns.offsets)) == (text, offsets)
            if same and saved._patterns.unicode == unicode and differ_only_in_threads(saved._options, options):
                return saved._tuned(options.threads)
    patterns = Strings(pack([text], "pattern").text, borrow(offsets), unicode)
    return Matcher.__new__(Matcher)._assemble(patterns, None, options, {})


def serve(worker: Worker) -> None:
    try:
        with suppress(ClusterError):  # rank 0 reports it, and its status is the job's
            worker.serve(lambda: announced_matcher(worker.post))
    except BaseException as error:
        abort(error)


def run_on_cluster(run: Callable[[Settings], int], settings: Settings) -> int:
    comm = MPI.COMM_WORLD
    started = os.environ.get("PMI_SIZE") or os.environ.get("OMPI_COMM_WORLD_SIZE") or "1"
    if comm.size == 1 and started != "1":  # each would print the whole result
        raise ClusterError(f"{started} ranks were started, but by another MPI than mpi4py's: use that one's mpiexec")
    if comm.rank:
        serve(Worker(comm))
        return 0
    with CommandMaster(comm) as settings.cluster:
        return run(settings)
