import bz2
import gzip
import io
import lzma
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from support import check_calls, options, searches
from xopen import xopen

from hayrake import Matcher
from hayrake.sources.archives import PIECE_SIZE, decompressed_pieces

TEXT = b" ".join(random.Random(1).choices([b"ushers", b"he", "上海".encode(), b"hay" * 9, b"\xff\n"], k=3000))
MATCHER = Matcher(["he", "she", "hers", "海 h"])
EXPECTED = MATCHER.find_all(TEXT).tolist()


def zstd_compress(data):
    with xopen(archive := io.BytesIO(), "wb", threads=0, format="zst") as file:
        file.write(data)
    return archive.getvalue()


COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd_compress}


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "haystack"
    (tmp_path / "haystack").unlink(missing_ok=True)


@given(search=searches(), options=options)
def test_large_files_with_every_option(path, search, options):
    patterns, haystack = search
    haystack = (haystack.encode() if isinstance(haystack, str) else haystack) * 3
    data = bytes(PIECE_SIZE - len(haystack) // 2).replace(b"\0", b"~") + haystack
    path.write_bytes(data)
    matcher = Matcher(patterns, **options, threads=1)
    expected = matcher.find_all(data).tolist()
    check_calls(matcher, path, expected)
    assert matcher._tuned(3, 1 << 14).find_all(path).tolist() == expected
    assert matcher.find_all(io.BytesIO(data)).tolist() == expected
    assert matcher.replace(path, "<>") == matcher.replace(data, "<>")


@pytest.mark.parametrize("threads", [1, 3])
def test_dense_matches_in_a_large_file(path, threads):
    path.write_bytes(b"a" * 700_001)
    overlapping = Matcher(["a", "aa"], threads=threads)
    assert overlapping.find_all(path) == overlapping.find_all(path.read_bytes())
    assert Matcher(["aaa"], kind="leftmost-first", threads=threads).count(path) == 233_333


@pytest.mark.parametrize("compression", COMPRESS)
def test_archives_are_known_by_their_content(path, compression):
    compress = COMPRESS[compression]
    path.write_bytes(compress(TEXT))
    check_calls(MATCHER, path, EXPECTED)
    assert MATCHER.replace(path, "") == MATCHER.replace(TEXT, "")
    with path.open("rb") as file:
        assert MATCHER.find_all(file) == MATCHER.find_all(path.read_bytes())
    path.write_bytes(b"".join(map(compress, [b"", TEXT[:1001], b"", TEXT[1001:], b""])))
    assert MATCHER.find_all(path).tolist() == EXPECTED
    path.write_bytes(compress(b" " * 3_000_000 + b"he"))
    assert MATCHER.find_all(path).tolist() == [(3_000_000, 3_000_002, 0)]


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz"])
def test_zeros_between_members_hide_nothing(path, compression):
    path.write_bytes((COMPRESS[compression](b"he ") + bytes(20_000)) * 2)
    assert MATCHER.count(path) == 2


@pytest.mark.parametrize("start", [b"", b"B", b"BZh9", b"\x1f", b"BZh91AY he"])
def test_text_that_only_resembles_an_archive(tmp_path, start):
    for data in (start, start + b"he"):
        (tmp_path / "text.gz").write_bytes(data)
        assert MATCHER.replace(tmp_path / "text.gz", "he") == data


@pytest.mark.parametrize("members", [1, 2])
@pytest.mark.parametrize("compression", COMPRESS)
def test_a_truncated_archive_is_named(path, compression, members):
    member = COMPRESS[compression](TEXT[:300])
    for size in range(10 if members == 1 else len(member) + 1, members * len(member)):
        path.write_bytes((member * members)[:size])
        with pytest.raises(OSError, match=f"haystack: the {compression} archive is truncated"):
            MATCHER.count(path)


@pytest.mark.parametrize("compression", COMPRESS)
def test_a_damaged_second_member_is_not_taken_for_the_end(path, compression):
    member = COMPRESS[compression](TEXT[:300])
    for place in [0] if compression == "zst" else [0, len(member) // 2]:  # this zstd frame has no checksum
        path.write_bytes(member + member[:place] + bytes([member[place] ^ 0x55]) + member[place + 1 :])
        with pytest.raises(OSError, match=r"haystack: .* damaged"):
            MATCHER.count(path)


@pytest.mark.parametrize("compression", [None, *COMPRESS])
def test_a_fifo_that_starts_slowly(path, compression):
    data = COMPRESS.get(compression, bytes)(TEXT)

    def write():
        with path.open("wb", buffering=0) as fifo:
            for piece in (data[:1], data[1:2], data[2:5], data[5:]):
                fifo.write(piece)
                time.sleep(0.005)

    os.mkfifo(path)
    threading.Thread(target=write, daemon=True).start()
    assert MATCHER.find_all(path).tolist() == EXPECTED


def test_matches_in_a_pipe_come_as_they_arrive():
    reader, writer = os.pipe()
    with open(reader, "rb") as pipe, open(writer, "wb", buffering=0) as sender:
        for haystack in (pipe, Path(f"/dev/fd/{reader}")):
            sender.write(b"she\n")
            assert MATCHER.find(haystack) == (0, 3, 1)


@pytest.mark.parametrize("buffering", [0, -1])
def test_a_pipe_that_would_block_is_not_taken_to_have_ended(buffering):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with open(reader, "rb", buffering) as pipe, open(writer, "wb"), pytest.raises(BlockingIOError):
        MATCHER.count(pipe)


@pytest.mark.parametrize("repeats", [1, 30])
@pytest.mark.parametrize("skipped", [0, 5])
@pytest.mark.parametrize("opener", [open, lambda path, mode: open(path, mode, 0), gzip.open])  # noqa: SIM115
def test_a_file_object_is_read_from_where_it_stands_and_left_open(path, opener, skipped, repeats):
    with opener(path, "wb") as file:
        file.write(TEXT * repeats)
    with opener(path, "rb") as file:
        file.read(skipped)
        assert MATCHER.find_all(file) == MATCHER.find_all((TEXT * repeats)[skipped:])
        assert file.read() == b""


def test_any_object_with_read_is_a_file():
    class Trickle:
        def __init__(self):
            self.bytes = io.BytesIO(TEXT)

        def read(self, size):
            return self.bytes.read(7)

    assert MATCHER.find_all(Trickle()).tolist() == EXPECTED


def test_files_whose_size_says_nothing():
    assert Matcher(["VmRSS"]).count(Path("/proc/self/status")) == 1
    assert Matcher([b"\0\0"]).find(Path("/dev/zero")) == (0, 2, 0)
    assert not MATCHER.contains(Path(os.devnull))


def test_a_sparse_file_of_5_gb_in_little_memory():
    places = [0, (1 << 31) - 3, (1 << 32) - 3, 5 * 10**9]
    code = (
        "import pathlib, hayrake\n"
        "print(*hayrake.Matcher(['needle'], threads=2).find_all(pathlib.Path('/dev/stdin')).starts)\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    with tempfile.TemporaryFile(dir="/dev/shm") as file:  # on a disk, its holes would fill the page cache
        for place in places:
            os.pwrite(file.fileno(), b"needle", place)
        *starts, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", code], stdin=file).split())
    assert starts == places
    assert kilobytes < 100_000 or "asan" in os.environ.get("LD_PRELOAD", "")


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("size", [0, 1_500_003])
def test_a_file_that_shrinks_ends_early(path, size, threads):
    path.write_bytes(b"he".ljust(100_000, b".") * 80)
    matches = Matcher(["he", "\0"], threads=threads).find_iter(path)
    first = next(matches)
    os.truncate(path, size)
    assert [first, *matches] == [(start, start + 2, 0) for start in range(0, size or 1, 100_000)]


def test_a_log_that_is_rotated_during_searches(path):
    data, stop = b"he".ljust(4096, b".") * 2000, threading.Event()
    path.write_bytes(data)

    def rotate():
        while not stop.is_set():
            path.write_bytes(data)
            time.sleep(0.001)

    (rotator := threading.Thread(target=rotate)).start()
    try:
        for threads in [1, 2] * 40:
            assert all(start % 4096 == 0 for start in Matcher(["he"], threads=threads).find_all(path).starts)
    finally:
        stop.set()
        rotator.join()


def test_no_descriptor_is_left_open(path):
    before = os.listdir("/proc/self/fd")
    for data in (TEXT * 30, gzip.compress(TEXT * 30, 1)):
        path.write_bytes(data)
        assert MATCHER.contains(path)
        assert next(MATCHER.find_iter(path))
    assert len(os.listdir("/proc/self/fd")) <= len(before)


def test_what_cannot_be_read(path):
    with pytest.raises(FileNotFoundError, match="haystack"):
        MATCHER.count(path)
    with pytest.raises(IsADirectoryError):
        MATCHER.count(path.parent)
    path.write_bytes(TEXT * 30)
    with path.open() as text, pytest.raises(TypeError, match="binary mode"):
        MATCHER.count(text)
    with path.open("ab") as output, pytest.raises(OSError, match="read"):
        MATCHER.count(output)
    path.write_bytes(TEXT)
    (closed := path.open("rb")).close()
    with pytest.raises(ValueError, match="closed file"):
        MATCHER.count(closed)


@pytest.mark.parametrize("cut", [300, 70_000, -4])
def test_the_text_before_the_cut_in_a_gzip_is_not_lost(cut):
    archive = gzip.compress(b"".join(b"%d line\n" % number for number in range(100_000)))[:cut]
    pieces = []
    with pytest.raises(OSError, match="truncated"):
        pieces.extend(decompressed_pieces(io.BytesIO(archive), "gz", "log"))
    assert b"".join(pieces).split(b"\n")[:-1] == zlib.decompressobj(31).decompress(archive).split(b"\n")[:-1]


def test_gzip_members_with_names_wherever_the_reads_fall(path):
    member = io.BytesIO()
    with gzip.GzipFile("a-long-name" * 9, "wb", fileobj=member) as file:
        file.write(b"a needle\n")
    path.write_bytes(member.getvalue() * 20_000)
    assert Matcher(["needle"]).count(path) == 20_000
