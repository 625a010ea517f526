"""Archives, encodings, trees, and files that cannot be read."""

import bz2
import gzip
import lzma
import os
import random
from pathlib import Path

import pytest
from xopen import xopen

from hayrake.jobs.job import Job

TEXT = "hay\r\na needle in café\r\n"
HIT = "2:a needle in café\r\n".encode()


def zstd(data):
    with xopen("packed.zst", "wb", threads=0) as file:
        file.write(data)
    return Path("packed.zst").read_bytes()


def long_text(lines=60_000):
    rng = random.Random(1)
    return "".join(f"{rng.random()} {'needle' if line % 7 == 0 else 'hay'}\n" for line in range(lines)).encode()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_archives_are_known_by_their_contents(hayrake, pack):
    packed = pack(TEXT.encode())
    Path("log").write_bytes(packed)
    assert hayrake("grep", "-n", "needle", "log").out == HIT
    assert hayrake("grep", "-hn", "needle", "log", "log", "-", stdin=packed).out == 3 * HIT
    assert hayrake("find", "--no-decompress", "--fields=start", os.fsdecode(packed[:2]), "log").rows[1] == ["0"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_byte_order_mark_is_enough(hayrake, encoding, pack):
    Path("log").write_bytes(pack(("\ufeff" + TEXT).encode(encoding)))
    assert hayrake("grep", "-hn", "-e", "café", "log", "log").out == 2 * HIT
    assert hayrake("find", "--fields=start", "hay", "log").rows[1:] == [["0"]]


def test_a_named_encoding_yields_to_a_mark(hayrake):
    encodings = ["cp1252", "utf-16", "utf-8-sig"]
    for encoding in encodings:
        Path(encoding).write_bytes(TEXT.encode(encoding))
    assert hayrake("grep", "-hn", "--encoding=cp1252", "café", *encodings).out == 3 * HIT
    assert "must be a text encoding" in hayrake("grep", "--encoding=base64", "x").err


@pytest.mark.parametrize("command", ["grep", "find", "count"])
def test_a_bad_file_is_named_and_the_others_are_searched(hayrake, command):
    Path("cut.gz").write_bytes(gzip.compress(b"hay\n" * 1000)[:-9])
    Path("good").write_text(TEXT)
    Path("folder").mkdir()
    result = hayrake(command, "needle", "cut.gz", "missing", "folder", "good")
    assert result.status == 2
    assert b"needle" in result.out
    assert [line.split(": ")[1] for line in result.err.splitlines()] == ["cut.gz", "missing", "folder"]
    assert "truncated" in result.err


def test_what_comes_before_the_damage_is_searched(hayrake):
    text = long_text()
    packed = gzip.compress(text, 1)
    Path("cut.gz").write_bytes(packed[: len(packed) * 9 // 10])
    result = hayrake("grep", "needle", "cut.gz")
    assert result.status == 2
    assert result.out.startswith(hayrake("grep", "-m5000", "needle", stdin=text).out)


@pytest.mark.parametrize("words", ["grep -nC1", "find --fields=file,line,start,text", "count"])
def test_the_order_is_fixed_whatever_the_threads_and_pieces(hayrake, words):
    text = long_text()
    Path("tree").mkdir()
    for index in range(300):
        part = text[index * 2000 :][: index * 40]
        Path(f"tree/{index}").write_bytes(gzip.compress(part, 1) if index % 50 == 0 else part)
    Path("tree/large").write_bytes(text)
    Path("tree/large.gz").write_bytes(gzip.compress(text, 1))
    alone = hayrake(*words.split(), "-j1", "-r", "needle", "tree")
    assert alone.status == 0
    for flags in (["-j4"], ["-j3", "--piece-size=5K"]):
        assert hayrake(*words.split(), *flags, "-r", "needle", "tree") == alone


def test_a_tree_is_searched_whole_and_in_order_of_name(hayrake):
    names = [".git/config", ".hidden", "a/z", "b.bin"]
    for name in reversed(names):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(b"\0needle")
    Path(".gitignore").write_text("*\n")
    os.mkfifo("pipe")
    assert hayrake("find", "-r", "--fields=file", "needle").rows[1:] == [[name] for name in names]


def test_a_log_that_is_rotated_during_the_search(hayrake, monkeypatch):
    Path("log").write_bytes(long_text(1000))

    def rotate(job, result):
        Path("new").write_bytes(long_text(1000))
        os.replace("new", "log")
        job.receiver.receive(result)

    monkeypatch.setattr(Job, "receive", rotate)
    os.link("log", "kept")  # or a new file might get the same inode
    result = hayrake("grep", "-j1", "--piece-size=1K", "needle", "log")
    assert (result.status, result.err) == (2, "hayrake: log: the file was replaced during the search\n")


def test_a_file_that_states_no_size(hayrake):
    assert hayrake("grep", "-c", "Name:", "/proc/self/status", "/dev/null").out == b"/proc/self/status:1\n/dev/null:0\n"


def test_output_appears_whole_and_is_never_searched(hayrake):
    Path("log").write_text(TEXT)
    for _ in range(2):
        assert hayrake("grep", "-rhn", "needle", "--output", "hits") == (0, b"", "")
        assert Path("hits").read_bytes() == HIT
    assert sorted(os.listdir()) == ["hits", "log"]


def test_output_never_replaces_an_input(hayrake):
    Path("log").write_text(TEXT)
    assert "would overwrite log" in hayrake("find", "needle", "log", "-o", "log").err
    assert Path("log").read_bytes() == TEXT.encode()


def test_output_never_replaces_the_file_behind_standard_input(hayrake):
    assert "would overwrite standard input" in hayrake("find", "needle", "-o", "../stdin", stdin=b"needle").err
    assert Path("../stdin").read_bytes().endswith(b"needle")


def test_a_mistyped_input_leaves_the_old_output(hayrake):
    Path("hits").write_text("earlier")
    assert hayrake("find", "needle", "missing", "-o", "hits").status == 2
    assert Path("hits").read_text() == "earlier"


def test_a_full_disk_is_an_error(hayrake):
    result = hayrake("grep", "needle", "--output=/dev/full", stdin=TEXT.encode())
    assert (result.status, result.err) == (2, "hayrake: /dev/full: No space left on device\n")
