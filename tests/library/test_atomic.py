import errno
import os
import signal
import stat
import subprocess
import sys

import pytest

from hayrake.atomic import atomic_write, open_unnamed


@pytest.fixture(params=["unnamed draft", "named draft"])
def old(tmp_path, request, monkeypatch):
    if request.param == "named draft":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    path = tmp_path / "old"
    path.write_bytes(b"old")
    return path


def write(path, data=b"new"):
    with atomic_write(path) as file:
        file.write(data)


def run(code, *arguments, **options):
    prelude = "import os, resource, sys; from hayrake.atomic import atomic_write\n"
    return subprocess.run([sys.executable, "-c", prelude + code, *arguments], stderr=subprocess.PIPE, **options)


def test_the_old_file_stands_until_the_block_ends(old):
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


def test_a_new_file_follows_the_umask_and_may_have_a_long_name(old):
    path = old.with_name("n" * 255)
    write(os.fsencode(path))
    assert path.stat().st_mode == old.stat().st_mode


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o755])
def test_permissions_and_owner_are_kept_but_not_the_time(old, mode):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(old, *owner)
    old.chmod(mode)
    os.utime(old, (0, 0))
    write(old, b"")
    status = old.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (mode, *owner)
    assert status.st_mtime > 0


def test_the_draft_of_an_existing_file_is_private(old):
    with atomic_write(old) as file:
        assert os.fstat(file.fileno()).st_mode & 0o077 == 0


@pytest.mark.parametrize("target", ["old", "missing"])
def test_links_are_followed(old, target):
    link = old.with_name("link")
    link.symlink_to(target)
    write(link)
    assert link.is_symlink()
    assert old.with_name(target).read_bytes() == b"new"


def test_a_fifo_is_written_through(tmp_path):
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(fifo)
        assert reader.read() == b"new"
    assert fifo.is_fifo()


def test_standard_output_is_appended_to(old):
    with old.open("ab") as output:
        run("with atomic_write('/dev/stdout') as file: file.write(b'new')", stdout=output, check=True)
    assert old.read_bytes() == b"oldnew"


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt, SystemExit])
def test_a_failure_leaves_only_the_old_file(old, error):
    with pytest.raises(error), atomic_write(old) as file:
        file.write(b"new")
        raise error
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_running_out_of_space_is_an_error(old):
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))\n"
    result = run(limit + "with atomic_write(sys.argv[1]) as file: file.write(bytes(100))", old)
    assert os.strerror(errno.EFBIG).encode() in result.stderr
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_killed_writer_leaves_the_old_file(old):
    result = run("with atomic_write(sys.argv[1]) as file: file.write(bytes(99999)); os.kill(os.getpid(), 9)", old)
    assert result.returncode == -signal.SIGKILL
    assert old.read_bytes() == b"old"
    if (unnamed := open_unnamed(str(old.parent), 0o600)) is not None:
        os.close(unnamed)
        assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "error"), [("no/file", FileNotFoundError), ("no/", FileNotFoundError), (".", IsADirectoryError)]
)
def test_errors_name_the_path_that_was_given(tmp_path, name, error):
    with pytest.raises(error) as raised:
        write(f"{tmp_path}/{name}")
    assert raised.value.filename == f"{tmp_path}/{name}"
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anything")
def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(PermissionError):
        write(old)
    assert old.read_bytes() == b"old"
