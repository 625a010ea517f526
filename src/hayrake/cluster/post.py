"""`Post`: messages between ranks, without ever blocking in MPI, where a waiting rank spins and takes a whole core."""

from __future__ import annotations

import pickle
import time
from collections.abc import Callable, Iterator
from typing import Any

try:
    from mpi4py import MPI
except (ImportError, RuntimeError) as error:  # the second if it finds no MPI library
    raise ImportError(
        "searching with MPI needs mpi4py and an MPI library: pip install 'hayrake[mpi]', "
        f"and also 'mpich' if this machine has no MPI of its own ({str(error).splitlines()[0]})"
    ) from None

__all__ = ["MPI", "ClusterError", "Naps", "Parcel", "Post"]

LETTER_TAG = 0
PARCEL_TAGS = range(1, 32768)  # all that every MPI must have
# A result up to this size travels inside its letter, which MPI then sends without waiting for the receiver.
MOST_ENCLOSED = 4 << 10
BROADCAST_SIZE = 16 << 20
# Receivers read a little past the end of a result.
PADDING = 64


class ClusterError(RuntimeError):
    """Another rank failed, or does not see the same files or patterns."""


class Naps:
    """How long to sleep between looks for a message: briefly at first, and longer the longer that nothing happens."""

    def __init__(self) -> None:
        self.slept = 0.0

    def next(self, moving: bool = False) -> float:
        """A large message is `moving`, which over a network it does only while both ends keep looking."""
        longest = 50e-6 if moving and self.slept < 0.02 else 2e-3 if self.slept < 0.5 else 10e-3
        nap = min(max(self.slept, 50e-6), longest)
        self.slept += nap
        return nap


def wait_until(done: Callable[[], object]) -> None:
    naps = Naps()
    while not done():
        time.sleep(naps.next(True))


class Parcel:
    """A result from another rank. A large one stays with its sender until `fetch`, and so takes no memory here.

    Leaving it unreceived would not do, as some MPI libraries take in whatever is sent.
    """

    def __init__(self, post: Post, source: int, size: int, contents: bytes | int) -> None:
        """`contents` is the result, or else the tag under which it waits."""
        self.post, self.source, self.size, self.contents = post, source, size, contents
        self.buffer = bytearray(contents + bytes(PADDING)) if isinstance(contents, bytes) else None
        self.request: MPI.Request | None = None

    def __len__(self) -> int:
        return self.size

    def fetch(self) -> None:
        if self.buffer is None and isinstance(self.contents, int):
            self.buffer = bytearray(self.size + PADDING)
            self.request = self.post.comm.Irecv(self.buffer, self.source, self.contents)
            self.post.send(self.source, "fetch", self.contents)

    def open(self) -> memoryview:
        self.fetch()
        if self.request is not None:
            wait_until(self.request.Test)
        return memoryview(self.buffer or b"")[: self.size]


class Post:
    """It has a communicator of its own, so the caller's messages never meet its. Make it on every rank at once."""

    def __init__(self, comm: MPI.Intracomm) -> None:
        self.comm, request = comm.Idup()
        wait_until(request.Test)
        self.status = MPI.Status()
        self.requests: list[MPI.Request] = []
        self.sent: list[tuple[Any, Callable[[], None] | None]] = []  # for each request: its bytes, and who to tell
        self.unsent = 0  # bytes
        self.parcels = 0
        self.kept: dict[int, tuple[Any, Callable[[], None]]] = {}  # by tag: results that rank 0 has yet to fetch

    def send(self, rank: int, *letter: object) -> None:
        data = pickle.dumps(letter, pickle.HIGHEST_PROTOCOL)
        self.track(self.comm.Isend(data, rank, LETTER_TAG), data, None)

    def send_result(self, number: int, result: Any, last: bool, when_gone: Callable[[], None]) -> None:
        """To rank 0, which makes a Parcel of it."""
        if len(result) <= MOST_ENCLOSED:
            self.send(0, "result", number, last, len(result), bytes(result))
            when_gone()
            return
        tag = PARCEL_TAGS[self.parcels % len(PARCEL_TAGS)]
        self.parcels += 1
        self.kept[tag] = result, when_gone
        self.send(0, "result", number, last, len(result), tag)

    def track(self, request: MPI.Request, data: Any, when_gone: Callable[[], None] | None) -> None:
        if when_gone or not request.Test():
            self.requests.append(request)
            self.sent.append((data, when_gone))
            self.unsent += len(data)

    def is_busy(self) -> bool:
        """Whether something is on its way out, or may be asked for at any moment."""
        return bool(self.requests or self.kept)

    def push(self) -> bool:
        """Move the sending on. Return whether any of it has just finished."""
        finished = MPI.Request.Testsome(self.requests) if self.requests else None
        for index in sorted(finished or (), reverse=True):
            del self.requests[index]
            data, when_gone = self.sent.pop(index)
            self.unsent -= len(data)
            if when_gone:
                when_gone()
        return bool(finished)

    def poll(self) -> tuple[int, tuple[Any, ...]] | None:
        """The sender and the letter, if one has come. A request for a parcel is answered here."""
        while (letter := self.next_letter()) and letter[1][0] == "fetch":
            self.hand_over(letter[1][1])
        return letter

    def next_letter(self) -> tuple[int, tuple[Any, ...]] | None:
        message = self.comm.Improbe(MPI.ANY_SOURCE, LETTER_TAG, self.status)
        # The first look may only move a message to where the second finds it.
        message = message or self.comm.Improbe(MPI.ANY_SOURCE, LETTER_TAG, self.status)
        if not message:
            return None
        source, data = self.status.source, bytearray(self.status.Get_count())
        request = message.Irecv(data)
        if not request.Test():
            wait_until(request.Test)
        return source, pickle.loads(data)

    def hand_over(self, tag: int) -> None:
        result, when_gone = self.kept.pop(tag)
        self.track(self.comm.Isend(result, 0, tag), result, when_gone)

    def letters(self) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """Wait for each in turn."""
        naps = Naps()
        while True:
            self.push()
            if letter := self.poll():
                yield letter
                naps = Naps()
            else:
                time.sleep(naps.next())

    def broadcast(self, value: object = None) -> Any:
        """Rank 0's value, on every rank."""
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        size = bytearray(len(data).to_bytes(8))
        wait_until(self.comm.Ibcast(size).Test)
        view = memoryview(bytearray(int.from_bytes(size)) if self.comm.rank else data)
        for start in range(0, len(view), BROADCAST_SIZE):
            wait_until(self.comm.Ibcast(view[start : start + BROADCAST_SIZE]).Test)
        return pickle.loads(view) if self.comm.rank else value

    def close(self) -> None:
        wait_until(lambda: not self.push() and not self.requests)
        self.comm.Free()
