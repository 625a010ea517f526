"""Fuzz what reads users' files, with atheris (`pip install --group fuzz`).

    python tests/fuzz/readers.py saved|hex|list [-max_total_time=60]

Each check takes any bytes, and raises unless they get the right answer or a clear refusal. Add what it finds to the
check's examples, which seed the fuzzer and run with the tests.
"""

import re
import struct
import sys
import tempfile
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def file_of(data):
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(data)
        yield file.name


def sealed(data):
    """A saved file with right checksums, which a fuzzer would never hit on. A newline ends the index."""
    index, _, sections = data.partition(b"\n")
    rest = index + b" " * (-(40 + len(index)) % 64) + sections + bytes(512)
    fields = struct.pack("<12sIQQI", b"\x89hayrake\r\n\x1a\n", 1, 40 + len(rest), len(index), zlib.crc32(rest))
    return fields + struct.pack("<I", zlib.crc32(fields)) + rest


def check_saved(data):
    from hayrake import Matcher

    for contents in (data, sealed(data)):
        with file_of(contents) as path:
            try:
                loaded = Matcher.load(path)
            except ValueError as error:
                assert re.search("truncated|damaged|newer|not a saved matcher", str(error))
                continue
        built = Matcher(loaded.patterns, labels=loaded.labels, **vars(loaded._options))
        assert loaded.find_all(data) == built.find_all(data)


def check_hex(data):
    """The first line is a pattern, and the rest a haystack."""
    from hayrake import Matcher

    pattern, _, haystack = data.partition(b"\n")
    is_hex = re.fullmatch(rb"(\s*([0-9a-fA-F]{2}|\?\?))+\s*", pattern)
    for written in (pattern, pattern.decode(errors="surrogateescape")):
        try:
            matcher = Matcher([written], hex=True)
        except ValueError as error:
            assert not is_hex and str(error).startswith("pattern 0 ")
            continue
        assert is_hex
        pairs = re.findall(rb"\S\S", pattern)
        expression = b"".join(b"." if pair == b"??" else rb"\x" + pair for pair in pairs)
        text = haystack + bytes(0 if pair == b"??" else int(pair, 16) for pair in pairs)
        starts = [found.start() for found in re.finditer(b"(?=%s)" % expression, text, re.DOTALL)]
        assert list(matcher.find_all(text).starts) == starts


LIST_FLAGS = [
    [],
    ["--hex"],
    ["--dna"],
    ["--pattern-column=a", "--label-column=b"],
    ["--pattern-column=2"],
    ["--pattern-encoding=utf-16"],
    ["--encoding=cp1252"],
]


def check_list(data):
    """The first byte chooses the flags, and the rest is the file."""
    from hayrake.cli.commands import COMMANDS
    from hayrake.cli.parsing import parse
    from hayrake.cli.recipe import Recipe

    flags, text = LIST_FLAGS[sum(data[:1]) % len(LIST_FLAGS)], data[1:]
    with file_of(text) as path:
        try:
            matcher = Recipe(parse(COMMANDS["find"].flags, [*flags, "-f", path])).build()
        except (ValueError, OSError) as error:
            assert path in str(error) or str(error).startswith("the pattern ("), "the message names no culprit"
            return
    assert all(pattern.strip(" \t") for pattern in matcher.patterns)
    assert matcher.labels is None or len(matcher.labels) == len(matcher.patterns)
    if not flags and not text.startswith(b"BZh"):
        with suppress(UnicodeDecodeError):
            lines = [line.decode().removeprefix("\ufeff") for line in text.splitlines()]
            assert list(matcher.patterns) == [line for line in lines if line.strip(" \t")]


def saved_example(options):
    strings = b'{"unicode":true,"text":[0,8],"offsets":[64,24]}'
    index = b'{"options":{%s},"patterns":%s,"labels":%s}' % (options, strings, strings)
    return index + b"\n" + b"ACGTAC41".ljust(64, b"\0") + struct.pack("<3q", 0, 4, 8)


CHECKS = {"saved": check_saved, "hex": check_hex, "list": check_list}
EXAMPLES = {
    "saved": [
        saved_example(b'"kind":"earliest-end","ignore_case":true,"threads":2'),
        saved_example(b'"whole_words":true,"extra_word_chars":[45],"word_rule":"strict"'),
        saved_example(b'"max_edits":1,"wildcard":"C"'),
        saved_example(b'"dna":true,"both_strands":true,"algorithm":"kmp"'),
        saved_example(b'"hex":true,"max_mismatches":0'),
        b"[" * 100_000,
    ],
    "hex": [b"4D 5A ?? 00\nMZ\x90\0", b"??ff??\n\xff\xff\xff", b"4 D", b"???"],
    "list": [
        b"\0\xef\xbb\xbfhe\r\n\r\n she\n",
        b"\0\xff\xfeh\0e\0\n\0",
        b"\0" + zlib.compress(b"he\n", wbits=31),
        b"\0014D 5A\n??\n",
        b"\2>one x\nACGT\nAC\n>two\nNN\n",
        b"\2@one\nACGT\n+\nIIII\n",
        b'\3title\na;b\n"x;y";z\n',
        b"\4a,b\nc,d\n",
        b"\5h\0e\0",
        b"\6caf\xe9\n",
    ],
}

if __name__ == "__main__":
    import atheris

    name, check = sys.argv[1], CHECKS[sys.argv[1]]
    with atheris.instrument_imports(include=["hayrake"]), tempfile.TemporaryDirectory() as corpus:
        for number, example in enumerate(EXAMPLES[name]):
            Path(corpus, str(number)).write_bytes(example)
            check(example)  # which imports what it needs, while imports are being instrumented
        atheris.Setup([sys.argv[0], "-max_len=1000", *sys.argv[2:], corpus], check)
        atheris.Fuzz()
