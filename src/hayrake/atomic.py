"""`atomic_write`: a file is replaced whole or not at all."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

# Names for a descriptor that is open already. The file behind one may be a log that the shell is appending to.
DESCRIPTOR_NAMES = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


@contextmanager
def atomic_write(path: str | bytes | os.PathLike[str] | os.PathLike[bytes]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends, unless it ends with an exception.

    Symbolic links are followed, and an old file's permissions and owner are kept. A device or a FIFO cannot be
    replaced, so it is written to directly.
    """
    name = os.fsdecode(path)
    try:
        old = os.stat(name)
    except FileNotFoundError:
        old = None
    if old and (not stat.S_ISREG(old.st_mode) or name.startswith(DESCRIPTOR_NAMES)):
        with open(name, "ab" if stat.S_ISREG(old.st_mode) else "wb") as file:
            yield file
        return
    if not os.path.basename(name):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    if old and not os.access(name, os.W_OK):  # renaming over it would succeed
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    target = os.path.realpath(name)
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".hayrake-{os.urandom(8).hex()}.tmp")
    mode = 0o600 if old else 0o666
    unnamed = open_unnamed(folder, mode)
    try:
        with open(
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode) if unnamed is None else unnamed, "wb"
        ) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed is not None:  # only with a `dir_fd`, which an absolute path ignores, does `link` follow links
                os.link(f"/proc/self/fd/{unnamed}", draft, src_dir_fd=unnamed)
        if old:
            copy_access(target, old, draft)
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, name) from None
        raise
    sync_folder(folder)


def open_unnamed(folder: str, mode: int) -> int | None:
    """A file that vanishes if the process is killed before naming it, where the system has such files."""
    with suppress(AttributeError, OSError):
        if os.path.isdir("/proc/self/fd"):
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode)
    return None


def copy_access(original: str, status: os.stat_result, draft: str) -> None:
    """Give the draft the original's owner, mode and access lists, as far as this user may."""
    import shutil  # slow to import, and a new file does not need it

    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):
            os.chown(draft, owner, group)
    with suppress(FileNotFoundError, PermissionError):  # it has gone, or the file system has no permissions
        shutil.copystat(original, draft)
        os.utime(draft)
        if os.stat(draft).st_gid != status.st_gid:  # another group must get no more than everyone does
            os.chmod(draft, status.st_mode & (0o707 | (status.st_mode & 0o7) << 3))


def sync_folder(folder: str) -> None:
    """Make a rename last through a power cut, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
