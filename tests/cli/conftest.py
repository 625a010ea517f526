import os
import sys
from typing import NamedTuple

import pytest

from hayrake.cli import main


class Outcome(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def rows(self):
        return [line.split("\t") for line in self.out.decode().split("\n")[:-1]]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("GREP_COLORS", "GREP_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def hayrake(tmp_path, capfdbinary):
    """Runs a command in this process, which is a hundred times quicker than starting one."""

    def run(*words, stdin=b""):
        (tmp_path / "stdin").write_bytes(b"-" + stdin)
        saved = os.dup(0)
        with open(tmp_path / "stdin", "rb") as file:
            os.lseek(file.fileno(), 1, os.SEEK_SET)  # a file that is partly read is searched as a stream
            os.dup2(file.fileno(), 0)
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:  # from argparse
            status = exit.code
        finally:
            os.dup2(saved, 0)
            os.close(saved)
        out, err = capfdbinary.readouterr()
        return Outcome(status, out, os.fsdecode(err))

    return run


@pytest.fixture
def command():
    """What starts a real process."""
    return [sys.executable, "-m", "hayrake"]
