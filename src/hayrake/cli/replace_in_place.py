"""`hayrake replace --in-place`: a file is rewritten whole, or left as it is."""

from __future__ import annotations

import os
from contextlib import ExitStack

from hayrake.atomic import atomic_write
from hayrake.jobs.decoding import Contents
from hayrake.scan.sinks import Sink
from hayrake.sources.files import joined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from hayrake.cli.replace import Rewriter


def rewrite_in_place(rewriter: Rewriter, path: bytes, name: str, even_binary: bool) -> None:
    """A file with no match is not touched."""
    with open(path, "rb") as file, ExitStack() as stack:
        before = os.fstat(file.fileno())
        if not would_change(rewriter, Contents(file, name, rewriter.decoding, exact=True), name):
            return
        file.seek(0)
        contents = Contents(file, name, rewriter.decoding, exact=True)
        if not even_binary:
            contents.blocks = only_text(contents.blocks, name)
        draft: Any = stack.enter_context(atomic_write(path))
        with ExitStack() as packing:
            if contents.compression:
                from xopen import xopen

                draft = packing.enter_context(xopen(draft, "wb", threads=0, format=contents.compression))
            for block in rewriter.blocks(contents, name):
                draft.write(block)
        now = os.stat(path)
        if (now.st_ino, now.st_size, now.st_mtime_ns) != (before.st_ino, before.st_size, before.st_mtime_ns):
            raise ValueError(f"{name}: it changed while it was being rewritten, so it is left as it is")


def would_change(rewriter: Rewriter, contents: Contents, name: str) -> bool:
    if rewriter.sequence_format(contents):
        from hayrake.cli.replace_sequences import any_record_matches

        return any_record_matches(rewriter.matcher, contents.blocks, name)
    sink = Sink(rewriter.matcher._replace_want, False)
    sink.limit = 1
    for source in joined(rewriter.matcher._scanner, contents.blocks):
        rewriter.matcher._scanner.scan(source, sink)
        if sink.total:
            break
    return sink.total > 0


def only_text(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """A replacement would break the lengths and checksums in a tar file, an image or a repository's index."""
    for block in blocks:
        if 0 in block:
            raise ValueError(f"{name}: binary file matches, and is left as it is; -a would rewrite it")
        yield block
