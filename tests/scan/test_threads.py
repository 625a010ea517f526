"""Threads inside a search, threads that share a matcher, fork, and Ctrl-C."""

import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hayrake import Matcher
from hayrake.options import KINDS

HAYSTACK = random.Random(1).randbytes(3_000_000).translate(b"abc " * 64)
PATTERNS = [b"aa", b"abca", b"b cab", b"aaaa", b"cabcab", b"aa"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("threads", [2, 3, 16])
def test_threads_change_nothing(kind, threads):
    alone, shared = (Matcher(PATTERNS, kind=kind, threads=count) for count in (1, threads))
    assert shared.find_all(HAYSTACK) == alone.find_all(HAYSTACK)
    assert shared.count_by_pattern(HAYSTACK) == alone.count_by_pattern(HAYSTACK)
    assert shared.replace(HAYSTACK, b"<>") == alone.replace(HAYSTACK, b"<>")


def test_parts_that_fill_up_are_resumed():
    haystack = "x" * 2_000_000 + "a" * 30_000 + "x" * 2_000_000 + "a"
    patterns = ["a"] * 50
    matches = Matcher(patterns, threads=4).find_all(haystack)
    assert matches == Matcher(patterns, threads=1).find_all(haystack)
    assert len(matches) == 50 * 30_001


def test_a_large_search_starts_threads_and_a_small_one_does_not():
    program = (
        "import os; from hayrake import Matcher; matcher = Matcher(['aa'])\n"
        "for size in (100, 30_000_000): matcher.count('a' * size); print(len(os.listdir('/proc/self/task')))"
    )
    environment = os.environ | {"HAYRAKE_THREADS": "3"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"1", b"3"]


@pytest.mark.parametrize("setting", ["many", "0", "-1"])
def test_a_bad_number_of_threads_in_the_environment(monkeypatch, setting):
    monkeypatch.setenv("HAYRAKE_THREADS", setting)
    with pytest.raises(ValueError, match="HAYRAKE_THREADS"):
        Matcher(["a"])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_sixteen_threads_share_a_matcher_while_the_process_forks():
    matcher, haystack = Matcher(PATTERNS, threads=2), HAYSTACK[:500_000]
    expected = Matcher(PATTERNS, threads=1).count(haystack)
    done = threading.Event()

    def search():
        counts = {matcher.count(haystack)}
        while not done.is_set():
            counts.add(matcher.count(haystack))
        return counts

    with ThreadPoolExecutor(16) as pool:
        searches = [pool.submit(search) for _ in range(16)]
        try:
            for _ in range(10):
                assert matcher.count(haystack) == expected
                if (child := os.fork()) == 0:
                    signal.alarm(60)
                    os._exit(matcher.count(haystack) != expected)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
    assert [future.result() for future in searches] == [{expected}] * 16


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_search_that_would_take_hours(threads, tmp_path):
    path = tmp_path / "zeros"
    with path.open("wb") as file:
        file.truncate(1 << 42)
    matcher = Matcher([b"\0\0"], threads=threads)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            matcher.count(path)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert matcher.count(bytes(10)) == 9
