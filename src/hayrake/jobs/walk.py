"""From the names that a user gives to the files that are searched."""

from __future__ import annotations

import errno
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    # A path, or None for standard input, with its status or the reason that it has none.
    Input = tuple[bytes | None, "os.stat_result | Batch | OSError"]
    # For each directory on the way down: its identity, and what is still to be visited in it.
    Trail = list[tuple[tuple[int, int], Iterator[bytes | list[bytes]]]]


class Batch:
    """Small regular files that follow one another, which take the place of the first one's status."""

    st_mode = stat.S_IFREG

    def __init__(self, paths: list[bytes], sizes: list[int]) -> None:
        self.paths, self.sizes, self.st_size = paths, sizes, sum(sizes)


class Globs:
    """Rules as grep applies them: the last that matches decides, and else the opposite of the first."""

    def __init__(self, rules: list[tuple[bool, str]]) -> None:
        """Each rule says whether it includes, and gives its glob."""
        self.default = not rules or not rules[0][0]
        self.rules = [(includes, glob_matcher(glob)) for includes, glob in reversed(rules)]

    def admit(self, path: bytes) -> bool:
        """A glob may match the whole path, or what follows any slash in it."""
        if not self.rules:
            return True
        parts = os.fsdecode(path).split("/")
        tails = ["/".join(parts[first:]) for first in range(len(parts))]
        return next((includes for includes, match in self.rules if any(map(match, tails))), self.default)


def glob_matcher(glob: str) -> Callable[[str], object]:
    import fnmatch
    import re

    # fnmatch has neither the shell's backslash nor its [^...].
    glob = re.sub(r"\\(.)|\[\^", lambda found: "[!" if not found[1] else re.sub(r"([*?[])", r"[\1]", found[1]), glob)
    return re.compile(fnmatch.translate(glob)).match


class Walk:
    """Lists the inputs. Below a directory that is every regular file, hidden or not; links count with `follow`.

    Files that are being written must not be read: by device and inode, they are `refused`, or `skipped` in silence.
    Small files below a directory come in batches of up to `batch_size` bytes.
    """

    def __init__(self, *, recursive: bool = False, follow: bool = False, sort: bool = True) -> None:
        self.recursive, self.follow, self.sort = recursive, follow, sort
        self.files = self.directories = Globs([])
        self.batch_size = 0
        self.refused: set[tuple[int, int]] = set()
        self.skipped: set[tuple[int, int]] = set()
        self.warn: Callable[[str], None] = lambda message: None

    def inputs(self, paths: Iterable[bytes | None]) -> Iterator[Input]:
        for path in paths:
            status = self.status_of(path)
            if path is None or isinstance(status, OSError):
                yield path, status
            elif not self.recursive or not stat.S_ISDIR(status.st_mode):
                if (self.directories if stat.S_ISDIR(status.st_mode) else self.files).admit(path):
                    yield path, status
            elif self.directories.admit(path):
                yield from self.below(path)

    def below(self, root: bytes) -> Iterator[Input]:
        """An empty `root` is the current directory, which is then left out of the paths."""
        trail: Trail = []
        yield from self.enter(root, trail)
        while trail:
            for found in trail[-1][1]:
                if isinstance(found, list):
                    yield from self.regular_files(found)
                    continue
                status, name = self.status_of(found), os.path.basename(found)
                if isinstance(status, OSError) or stat.S_ISREG(status.st_mode):
                    if self.files.admit(name) and not self.is_skipped(status):
                        yield found, status
                elif stat.S_ISDIR(status.st_mode) and self.directories.admit(name):
                    yield from self.enter(found, trail)
                    break
            else:
                trail.pop()

    def enter(self, path: bytes, trail: Trail) -> Iterator[Input]:
        try:
            status = os.stat(path or b".")
            contents = self.contents(path)
        except OSError as error:
            yield path or b".", error
            return
        identity = status.st_dev, status.st_ino
        if any(identity == ancestor for ancestor, _ in trail):
            self.warn(f"{os.fsdecode(path)}: warning: recursive directory loop")
        else:
            trail.append((identity, iter(contents)))

    def contents(self, directory: bytes) -> list[bytes | list[bytes]]:
        """The paths in it. Those that the listing shows to be regular files, and that are wanted, come in runs."""
        entries = list(os.scandir(directory or b"."))
        if self.sort:
            entries.sort(key=lambda entry: entry.name)
        prefix = directory and directory.rstrip(b"/") + b"/"
        run: list[bytes] = []
        contents: list[bytes | list[bytes]] = [run]
        for entry in entries:
            if entry.is_file(follow_symlinks=False):
                if not self.files.rules or self.files.admit(entry.name):
                    run.append(prefix + entry.name)
            elif self.follow or not entry.is_symlink():
                run = []
                contents += prefix + entry.name, run
        return list(filter(None, contents))

    def regular_files(self, paths: list[bytes]) -> Iterator[Input]:
        from hayrake.jobs.small_files import batch_sizes

        watched = {inode for _, inode in self.refused | self.skipped}
        start = 0
        while start < len(paths):
            if sizes := self.batch_size and batch_sizes(paths, start, self.batch_size, watched):
                yield paths[start], Batch(paths[start : start + len(sizes)], sizes)
            elif not self.is_skipped(status := self.status_of(paths[start])):
                yield paths[start], status
            start += len(sizes) if sizes else 1

    def is_skipped(self, status: os.stat_result | OSError) -> bool:
        return not isinstance(status, OSError) and (status.st_dev, status.st_ino) in self.skipped

    def status_of(self, path: bytes | None) -> os.stat_result | OSError:
        try:
            status = os.stat(0 if path is None else path)
        except OSError as error:
            return error
        if self.refused and (status.st_dev, status.st_ino) in self.refused:
            return OSError(errno.EINVAL, "input file is also the output")
        return status
