"""From the names that a user gives to the files that are searched."""

from __future__ import annotations

import errno
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    # A path, or None for standard input, with its status or the reason that it has none.
    Input = tuple[bytes | None, os.stat_result | OSError]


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
    """

    def __init__(self, *, recursive: bool = False, follow: bool = False, sort: bool = True) -> None:
        self.recursive, self.follow, self.sort = recursive, follow, sort
        self.files = self.directories = Globs([])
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
        # For each directory on the way down: its identity, what its paths begin with, and the entries still to visit.
        trail: list[tuple[tuple[int, int], bytes, Iterator[os.DirEntry[bytes]]]] = []
        yield from self.enter(root, trail)
        while trail:
            _, prefix, entries = trail[-1]
            for entry in entries:
                path = prefix + entry.name
                if entry.is_file(follow_symlinks=False):  # the listing says so, and an excluded file needs no more
                    if not self.files.rules or self.files.admit(entry.name):
                        status = self.status_of(path)
                        if not self.skipped or not self.is_skipped(status):
                            yield path, status
                    continue
                if entry.is_symlink() and not self.follow:
                    continue
                status = self.status_of(path)
                if isinstance(status, OSError) or stat.S_ISREG(status.st_mode):
                    if self.files.admit(entry.name) and not self.is_skipped(status):
                        yield path, status
                elif stat.S_ISDIR(status.st_mode) and self.directories.admit(entry.name):
                    yield from self.enter(path, trail)
                    break
            else:
                trail.pop()

    def enter(
        self, path: bytes, trail: list[tuple[tuple[int, int], bytes, Iterator[os.DirEntry[bytes]]]]
    ) -> Iterator[Input]:
        try:
            status = os.stat(path or b".")
            entries = list(os.scandir(path or b"."))
        except OSError as error:
            yield path or b".", error
            return
        identity = status.st_dev, status.st_ino
        if any(identity == ancestor for ancestor, _, _ in trail):
            self.warn(f"{os.fsdecode(path)}: warning: recursive directory loop")
            return
        if self.sort:
            entries.sort(key=lambda entry: entry.name)
        trail.append((identity, path and path.rstrip(b"/") + b"/", iter(entries)))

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
