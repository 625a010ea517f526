"""A user's program, for `mypy --strict` to check. Each `type: ignore` marks a mistake that it must catch."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import assert_type

import polars as pl

from hayrake import Match, Matcher, Matches, Stream

matcher = Matcher(["he", "she"], labels=["a", "b"], kind="leftmost-first", ignore_case=True, threads=2)
assert_type(Matcher.load(Path("saved")), Matcher)
assert_type(matcher.labels, tuple[str, ...] | None)

matches = assert_type(matcher.find_all("she"), Matches)
assert_type(matcher.find(bytearray(b"she")), Match | None)
assert_type(matcher.find_iter(Path("log")), Iterator[Match])
assert_type(matcher.contains(io.BytesIO()), bool)
assert_type(matcher.count(gzip.GzipFile("log.gz")), int)
assert_type(matcher.count_by_pattern(memoryview(b"she")), list[int])
assert_type(assert_type(matcher.stream(), Stream).feed(b"she"), Matches)

assert_type(len(matches), int)
assert_type(matches[0], Match)
assert_type(matches[1:], Matches)
assert_type(matches.tolist(), list[tuple[int, int, int]])
assert_type(matches.starts[0], int)
for match in matches:
    start, end, pattern_id = match
    assert_type((pattern_id, match.distance, match.strand), tuple[int, int, str])

assert_type(matcher.replace("she", {"he": "x"}), str)
assert_type(matcher.replace("she", lambda match, text: text.upper() * match.end), str)
assert_type(matcher.replace(b"she", [b"x", b"y"]), bytes)
assert_type(matcher.replace(Path("log"), "x"), bytes)

texts: list[str] = ["she"]
assert_type(matcher.contains_rows(texts), list[bool])
assert_type(matcher.count_rows(["she", None]), list[int | None])
assert_type(matcher.replace_rows(texts, "x"), list[str])
assert_type(matcher.count_rows(pl.Series(texts)), pl.Series)
assert_type(pl.DataFrame(matcher.find_all_rows(texts)), pl.DataFrame)

Matcher([1])  # type: ignore[list-item]
Matcher(["he"], kind="longest")  # type: ignore[arg-type]
matcher.count(texts)  # type: ignore[arg-type]
matcher.replace("she", 3)  # type: ignore[call-overload]
