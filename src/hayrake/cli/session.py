"""`Session`: what the searching commands share, from the inputs that they list to the output and the exit status."""

from __future__ import annotations

import os
import stat

from hayrake.cli.console import ERROR, FOUND, NOT_FOUND, UsageError, complain
from hayrake.jobs.decoding import Decoding
from hayrake.jobs.job import Job
from hayrake.jobs.plan import SMALLEST_PIECE
from hayrake.jobs.walk import Globs, Walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from contextlib import AbstractContextManager
    from types import TracebackType
    from typing import Any

    from hayrake.cli.parsing import Settings
    from hayrake.cli.progress import Progress
    from hayrake.cli.recipe import Recipe
    from hayrake.jobs.job import Task
    from hayrake.jobs.receiver import Receiver
    from hayrake.jobs.walk import Input
    from hayrake.matcher import Matcher


class Session:
    """Write within a `with` block, at whose end `--output` appears."""

    def __init__(self, settings: Settings, *, sort: bool = True) -> None:
        if settings.ship and not settings.mpi:
            raise UsageError("--ship needs --mpi")
        self.settings = settings
        self.label = "(standard input)" if settings.label is None else settings.label
        follow = bool(settings.dereference_recursive)
        self.walk = Walk(recursive=follow or bool(settings.recursive), follow=follow, sort=sort)
        self.walk.files = Globs([(flag == "include", glob) for flag, glob in settings.globs or ()])
        self.walk.directories = Globs([(False, glob.rstrip("/") or glob) for _, glob in settings.directory_globs or ()])
        self.walk.warn = self.complain
        self.paths = [None if operand == "-" else os.fsencode(operand) for operand in settings.operands]
        self.searches_here = self.walk.recursive and not self.paths
        self.paths = self.paths or ([] if self.searches_here else [None])
        if None in self.paths and ("file", "-") in (settings.sources or ()):
            raise UsageError("standard input cannot give both the patterns and the text")
        self.several = len(self.paths) != 1 or (self.walk.recursive and os.path.isdir(self.paths[0] or b""))
        self.descriptor, self.write_failed = 1, False
        self.draft: AbstractContextManager[Any] | None = None
        self.progress: Progress | None = None

    def __enter__(self) -> Session:
        if self.settings.output not in (None, "-"):
            from hayrake.atomic import atomic_write

            self.check_output()
            self.draft = atomic_write(self.settings.output)
            self.descriptor = self.draft.__enter__().fileno()
        status = os.fstat(self.descriptor)
        if stat.S_ISREG(status.st_mode):
            (self.walk.skipped if self.draft else self.walk.refused).add((status.st_dev, status.st_ino))
        if os.isatty(2) and not self.settings.no_progress and None not in self.paths:
            from hayrake.cli.progress import Progress

            self.progress = Progress(self.paths)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self.progress:
            self.progress.close()
        if self.draft:
            self.draft.__exit__(kind, error, trace)

    def check_output(self) -> None:
        """The result must not take the place of what it is made from. An earlier result in a tree is not searched."""
        settings = self.settings
        if not os.path.isfile(settings.output):
            return
        inputs = ["-" if path is None else os.fsdecode(path) for path in self.paths]
        refuse_to_overwrite(settings.output, inputs + pattern_files(settings))
        status = os.stat(settings.output)
        self.walk.skipped.add((status.st_dev, status.st_ino))

    def build(self, recipe: Recipe) -> Matcher:
        if self.settings.mpi:  # the other ranks build theirs meanwhile
            self.settings.cluster.announce(recipe.strings, recipe.options, self.settings.matcher)
        return recipe.build()

    def inputs(self) -> Iterator[Input]:
        return self.walk.below(b"") if self.searches_here else self.walk.inputs(self.paths)

    def decoding(self, matcher: Matcher, sequences: str) -> Decoding:
        options, encoding = matcher._options, self.settings.encoding
        if options.hex and encoding:
            raise UsageError("--hex searches bytes as they are, so it cannot go with --encoding")
        return Decoding(
            decompress=not self.settings.no_decompress and not options.hex,
            text=not options.hex,
            encoding=None if encoding in ("utf-8", "utf-8-sig") else encoding,
            sequences=sequences if options.dna else None,
        )

    def write(self, data: Any) -> None:
        if self.progress and os.isatty(self.descriptor):
            self.progress.clear()
        with memoryview(data) as view:
            written = 0
            while written < len(view):
                try:
                    written += os.write(self.descriptor, view[written:])
                except BlockingIOError:
                    from select import select

                    select([], [self.descriptor], [])
                except OSError as error:
                    self.write_failed = True
                    raise type(error)(error.errno, error.strerror, self.settings.output or "standard output") from None

    def complain(self, message: str) -> None:
        """Of one input, unless -s was given."""
        if not self.settings.no_messages:
            self.tell(message)

    def tell(self, message: str) -> None:
        if self.progress:
            self.progress.clear()
        complain(message)

    def search(self, matcher: Matcher, task: Task, receiver: Receiver) -> int:
        """Return the exit status."""
        self.walk.batch_size = (
            0 if self.settings.ship else min(self.settings.piece_size or SMALLEST_PIECE, SMALLEST_PIECE)
        )
        job = Job(matcher, task, self.inputs(), receiver)
        job.plan.label, job.plan.one_input = os.fsencode(self.label), not self.several
        if self.progress:
            job.progress = self.progress.update
        if self.settings.mpi:
            self.settings.cluster.lead(job, self.settings.piece_size, bool(self.settings.ship))
        else:
            if self.settings.piece_size:
                job.plan.smallest = job.plan.largest = self.settings.piece_size
            job.run()
        if self.draft and not receiver.total and 0 < receiver.failures == receiver.inputs:
            raise ValueError(f"no input could be read, so {self.settings.output} was not written")
        return self.status(receiver.total > 0, receiver.failures > 0 and not receiver.finished)

    def status(self, found: bool, failed: bool) -> int:
        tables = [path for path in pattern_files(self.settings) if path.lower().endswith((".csv", ".tsv"))]
        if tables and not found and not self.settings.pattern_column and not self.settings.line_regexp:
            self.complain(f"each whole line of {tables[0]} was a pattern; to read it as a table, use --pattern-column")
        return ERROR if failed else FOUND if found else NOT_FOUND


def pattern_files(settings: Settings) -> list[str]:
    return [settings.matcher] if settings.matcher else [path for flag, path in settings.sources or () if flag == "file"]


def refuse_to_overwrite(output: str, inputs: list[str]) -> None:
    """Among the inputs, "-" is standard input."""
    for path in inputs if os.path.isfile(output) else ():
        source = 0 if path == "-" else path
        if os.path.exists(source) and os.path.samefile(source, output):
            raise UsageError(f"the output would overwrite {source or 'standard input'}, which this command reads")
