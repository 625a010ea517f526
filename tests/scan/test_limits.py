"""Input past the limits is refused, and memory that runs out is an error. Each runs under a cap on memory and time."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="AddressSanitizer cannot run under a cap")

PROGRAM = """
import itertools, resource
from hayrake import Matcher
resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
try:
    {statement}
except (MemoryError, ValueError) as error:
    print(type(error).__name__, error)
assert Matcher(["b"]).count("abba") == 2
"""


def outcome(statement, megabytes):
    return subprocess.check_output([sys.executable, "-c", PROGRAM.format(**locals())], text=True)


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ("itertools.repeat(b'a')", "at most 100,000,000 patterns"),
        ("itertools.repeat(bytes(1 << 20))", "2,000,000,000 bytes in all"),
        ("[b'a', bytes((16 << 20) + 1)]", "pattern 1 has 16,777,217 bytes"),
    ],
)
def test_too_much_is_refused(patterns, message):
    assert message in outcome(f"Matcher({patterns})", 4000)


def test_the_longest_pattern_works():
    pattern = "bytes(range(256)) * 65536"
    assert outcome(f"print(Matcher([{pattern}]).find_all(b'x' + {pattern}).tolist())", 4000) == "[(1, 16777217, 0)]\n"


@pytest.mark.parametrize(
    "statement",
    [
        "Matcher(b'%d' % number for number in range(10**7))",
        "Matcher(['a'] * 1000, threads=1).find_all('a' * 10**7)",
        "Matcher(['a'] * 1000, threads=2).find_all('a' * 10**7)",
        "Matcher(['a'], threads=2).replace('a' * 10**7, 'b' * 1000)",
    ],
)
def test_running_out_of_memory(statement):
    assert outcome(statement, 400).startswith("MemoryError")
