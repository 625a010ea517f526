"""Cuts what can only be read from start to end into windows, each with the context that the chunk rule asks for."""

from __future__ import annotations

import os

from hayrake.jobs.decoding import Contents, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hayrake.jobs.decoding import Decoding
    from hayrake.jobs.reader import Step
    from hayrake.jobs.searcher import Searcher


def stream_steps(file: Any, name: str, decoding: Decoding, searcher: Searcher, size: int) -> Iterator[Step | None]:
    """The steps that search an open file, about `size` bytes at a time. None is a pause."""
    try:
        contents = Contents(file, name, decoding, size)
        if decoding.sequences:
            from hayrake.jobs.sequences import as_lines, row_steps
            from hayrake.sources.sequences import sequence_format

            if form := sequence_format(contents.peek()):
                if decoding.sequences == "rows":
                    yield from row_steps(contents.blocks, name, searcher, size)
                    return
                contents.blocks = as_lines(contents.blocks, form, name)
        yield from windows(contents.blocks, searcher, size)
    except (OSError, ValueError) as error:
        yield "fail", os.fsencode(describe(error, name)), True


def windows(blocks: Iterable[bytes], searcher: Searcher, size: int) -> Iterator[Step | None]:
    # Once glibc has freed a block this large, it stops giving each window's memory back, only to fault it in again.
    bytes(16 << 20)
    text = bytearray()
    start = origin = 0  # of what no window owns yet, in the text; of the text, in the input
    seen = 0  # no line ends between `start` and this
    wanted = max(size, searcher.head_size)
    try:
        for block in blocks:
            text += block
            if block and len(text) < wanted:
                continue
            # A line's end settles all before it, unless matches can reach across it.
            limit = max(len(text) - searcher.after, 0) if searcher.crosses_lines else len(text)
            stop = text.rfind(searcher.terminator, seen, limit) + 1
            if searcher.nul_ends_line:
                stop = max(stop, text.rfind(0, max(seen, stop), limit) + 1)
            if not searcher.whole_lines:
                stop = max(stop, len(text) - searcher.after)
            seen = max(limit, start)
            if stop > start:
                yield "search", text, start, stop, origin
                dropped = max(stop - searcher.before, 0)
                text, start, origin, seen = text[dropped:], stop - dropped, origin + dropped, max(seen, stop) - dropped
                wanted = max(size, 4 * (searcher.before + searcher.after))
            if not block:
                yield None
    except (OSError, ValueError):
        yield "search", text, start, len(text), origin  # what came before the damage still counts
        raise
    yield "search", text, start, len(text), origin
