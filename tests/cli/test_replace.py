import gzip
import lzma
import os
import resource
import subprocess
from pathlib import Path

import pytest

RENAME = ["replace", "-f", "names.csv", "--pattern-column=old", "--label-column=new"]


@pytest.fixture(autouse=True)
def names(in_empty_folder):
    Path("names.csv").write_text("old,new\ncat,dog\ndog,cat\ncatalogue,líst\n")


def test_labels_replace_in_one_pass(hayrake):
    assert hayrake(*RENAME, stdin=b"cat dog\r\n\xff catalogue") == (0, b"dog cat\r\n\xff l\xc3\xadst", "")
    assert hayrake(*RENAME, "--with=", stdin=b"a cat").out == b"a "
    assert hayrake(*RENAME, stdin=b"a bird") == (1, b"a bird", "")


def test_an_empty_label_deletes_only_if_asked(hayrake):
    Path("names.csv").write_text("old,new\ncat,dog\nbird,\n")
    result = hayrake(*RENAME, stdin=b"cat bird")
    assert result[:2] == (2, b"")
    assert "the label of 'bird' is empty" in result.err
    assert hayrake(*RENAME, "--empty-deletes", stdin=b"cat bird").out == b"dog "
    assert hayrake(*RENAME, "--with=x", stdin=b"cat bird").out == b"x x"


def test_a_long_stream(hayrake):
    assert hayrake(*RENAME, stdin=b"cat, catalogue" * 200_000).out == "dog, líst".encode() * 200_000


@pytest.mark.parametrize(
    ("pack", "unpack"), [(bytes, bytes), (gzip.compress, gzip.decompress), (lzma.compress, lzma.decompress)]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_in_place_keeps_the_mode_compression_and_encoding(hayrake, pack, unpack, encoding):
    path = Path("file")
    path.write_bytes(pack("\ufeffa catalogue\r\n".encode(encoding)))
    path.chmod(0o640)
    assert hayrake(*RENAME, "--in-place", path) == (0, b"", "")
    assert unpack(path.read_bytes()) == "\ufeffa líst\r\n".encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640


def test_in_place_rewrites_each_file_once_and_only_if_it_must(hayrake):
    Path("pets").write_text("cat")
    Path("other").write_text("bird")
    Path("link").symlink_to("pets")
    table, untouched = Path("names.csv").read_text(), os.stat("other")
    assert hayrake(*RENAME, "--in-place", "-R", ".", "pets").status == 0
    assert Path("pets").read_text() == "dog"
    assert Path("link").is_symlink()
    assert Path("names.csv").read_text() == table
    assert (os.stat("other").st_ino, os.stat("other").st_mtime_ns) == (untouched.st_ino, untouched.st_mtime_ns)


@pytest.mark.parametrize(
    ("contents", "flags", "message"),
    [
        (gzip.compress(b"cat " * 900_000)[:-20], [], "truncated"),
        (b"catalogue", ["--encoding=ascii"], "cannot be written in ascii"),
        (b"cat \x81", ["--encoding=cp1252"], "this is not cp1252"),
    ],
    ids=["archive", "replacement", "text"],
)
def test_a_failure_leaves_the_original_whole(hayrake, contents, flags, message):
    Path("bad").write_bytes(contents)
    Path("good").write_text("cat")
    result = hayrake(*RENAME, *flags, "--in-place", "bad", "good")
    assert result.status == 2
    assert result.err.startswith("hayrake: bad: ") and message in result.err
    assert (Path("bad").read_bytes(), Path("good").read_text()) == (contents, "dog")
    assert hayrake(*RENAME, *flags, "bad", "good", "-o", "joined").status == 2
    assert sorted(os.listdir()) == ["bad", "good", "names.csv"]


def test_in_place_leaves_a_binary_file_unless_told(hayrake):
    contents = b"cat " * 300_000 + b"\0"
    Path("index").write_bytes(contents)
    Path("no match").write_bytes(b"\0")
    result = hayrake(*RENAME, "--in-place", "-r", ".")
    assert result == (2, b"", "hayrake: ./index: binary file matches, and is left as it is; -a would rewrite it\n")
    assert Path("index").read_bytes() == contents
    assert hayrake(*RENAME, "--in-place", "-a", "index").status == 0
    assert hayrake("replace", "--in-place", "--hex", "00", "--with=21", "index").status == 0
    assert hayrake("count", "-e", "dog", "-e", "!", "index").rows[1:] == [["300000", "dog"], ["1", "!"]]


def test_a_write_that_fails_leaves_the_original_whole(command):
    Path("file").write_bytes(b"cat " * 10_000)
    result = subprocess.run(
        [*command, *RENAME, "--in-place", "file"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
        capture_output=True,
    )
    assert (result.returncode, result.stderr) == (2, b"hayrake: file: File too large\n")
    assert Path("file").read_bytes() == b"cat " * 10_000
    assert sorted(os.listdir()) == ["file", "names.csv"]


@pytest.mark.parametrize(
    ("line", "message"),
    [("cat", "--with TEXT"), ("cat --with=x --in-place", "needs the names"), ("--hex 00 --with=x", "hex too")],
)
def test_a_slip_gets_a_message(hayrake, line, message):
    result = hayrake("replace", *line.split())
    assert result.status == 2
    assert message in result.err
