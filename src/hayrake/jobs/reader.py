"""`Reader`: carries out the steps of a piece with one searcher."""

from __future__ import annotations

import os

from hayrake.jobs.decoding import BLOCK_SIZE, describe, open_input
from hayrake.jobs.streams import stream_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from io import BufferedReader
    from typing import Any

    from hayrake.base.memory import Block
    from hayrake.jobs.decoding import Decoding
    from hayrake.jobs.searcher import Searcher
    from hayrake.jobs.small_files import SmallFiles
    from hayrake.jobs.windows import FileWindows

    # The name of a method of the Reader, or else of its searcher, and the arguments.
    Step = tuple[Any, ...]


class NotSharedError(RuntimeError):
    """Another host does not see the file that the plan was made from."""


class Reader:
    """`host` is the name of this one, if the plan was made by another process."""

    def __init__(self, searcher: Searcher, decoding: Decoding, host: str | None = None) -> None:
        self.searcher, self.decoding, self.host = searcher, decoding, host
        self.small_files: SmallFiles | None = None
        self.windows: FileWindows | None = None

    def run(self, steps: list[Step], send: Callable[[Block], object]) -> Block:
        """Return the result, or its end if the rest was large enough to `send` ahead."""
        self.searcher.send = send
        self.searcher.resume()
        for name, *arguments in steps:
            getattr(self if name.startswith("read") else self.searcher, name)(*arguments)
        return self.searcher.drain()

    def read_small(self, paths: list[bytes], sizes: list[int]) -> None:
        from hayrake.jobs.small_files import SmallFiles

        self.small_files = self.small_files or SmallFiles(self.searcher, self.decoding.signatures())
        self.small_files.search(paths, sizes, self.read_whole)

    def read_whole(self, path: bytes, size: int) -> None:
        self.searcher.begin(path)
        try:
            file = self.open(path, size)
        except OSError as error:
            self.fail(error, path, False)
            return
        with file:
            for step in filter(None, stream_steps(file, os.fsdecode(path), self.decoding, self.searcher, BLOCK_SIZE)):
                getattr(self.searcher, step[0])(*step[1:])
                if self.searcher.satisfied or self.searcher.cancelled:
                    break

    def read_range(self, path: bytes | None, name: bytes, size: int, inode: int, start: int, stop: int) -> None:
        from hayrake.jobs.windows import FileWindows

        self.windows = self.windows or FileWindows(self.searcher)
        try:
            file = self.open(path, size)
        except OSError as error:
            self.fail(error, name, True)
            return
        with file:
            if self.host is None and os.fstat(file.fileno()).st_ino != inode:
                self.fail(OSError(0, "the file was replaced during the search"), name, True)
            elif code := self.windows.search_range(file.fileno(), size, start, stop):
                self.fail(OSError(code, os.strerror(code)), name, True)

    def open(self, path: bytes | None, size: int) -> BufferedReader:
        if self.host is not None and path is not None:
            try:
                seen = os.stat(path).st_size
            except (FileNotFoundError, NotADirectoryError):
                raise NotSharedError(f"{os.fsdecode(path)}: there is no such file on host {self.host}") from None
            if seen != size:
                raise NotSharedError(f"{os.fsdecode(path)}: host {self.host} sees {seen:,} bytes, not {size:,}")
        return open_input(path)

    def fail(self, error: OSError, name: bytes, opened: bool) -> None:
        self.searcher.fail(os.fsencode(describe(error, os.fsdecode(name))), opened)
