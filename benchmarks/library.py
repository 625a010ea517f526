"""Columns, lists, replace, files, streams and saved matchers, each on one core."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

os.environ["POLARS_MAX_THREADS"] = "1"  # it is read once, on import

import ahocorasick_rs
import flashtext
import polars as pl

from benchmarks import workloads
from benchmarks.library_grid import column_grid, text_grid
from benchmarks.measure import Table, best_time, figure, rate, ratio
from hayrake import Matcher

WORDS = ["words-100", "words-1k", "words-10k", "words-100k"]
COLUMN_WORKLOADS = [*WORDS, "japanese-10k"]
FLASHTEXT_BYTES = 8_000_000
STREAM_CHUNK = 64 << 10
MEMORY = "print(*[line.split()[1] for line in open('/proc/self/{}') if line.startswith({})], flush=True)"


@cache
def text_of(name: str) -> tuple[list[str], str]:
    workload = workloads.load(name)
    return [pattern.decode() for pattern in workload.patterns], workload.haystack.decode(errors="ignore")


def race(table: Table, cells: list[str], size: int, ours: Callable[[], Any], theirs: Callable[[], Any]) -> list[Any]:
    """Time both, add the row, and return both results."""
    (our_time, our_result), (their_time, their_result) = best_time(ours), best_time(theirs, 0.2)
    table.add(*cells, rate(size, our_time), rate(size, their_time), ratio(their_time / our_time))
    return [our_result, their_result]


def columns(names: list[str] = COLUMN_WORKLOADS) -> Table:
    table = Table("library-columns", ["Workload", "Call", "hayrake, GB/s", "Polars, GB/s", "Speed-up"])
    for name in names:
        patterns, text = text_of(name)
        column, new = pl.Series(text.split("\n")), [f"<{index}>" for index in range(len(patterns))]
        size, listed, new_listed = column.str.len_bytes().sum(), pl.lit(pl.Series(patterns)), pl.lit(pl.Series(new))

        # Polars builds its automaton in every call, so hayrake builds its matcher in every call too.
        def ours(call: str, *arguments: Any, patterns: list[str] = patterns) -> Any:
            return getattr(Matcher(patterns, kind="earliest-end", threads=1), call)(*arguments)

        for call, arguments, theirs in [
            ("contains_rows", [], partial(column.str.contains_any, listed.implode())),
            ("find_all_rows", [], partial(column.str.find_many, listed.implode())),
            ("replace_rows", [new], partial(column.str.replace_many, listed.implode(), new_listed.implode())),
        ]:
            got, expected = race(table, [name, f"`{call}`"], size, partial(ours, call, column, *arguments), theirs)
            if call == "find_all_rows":
                got, expected = pl.DataFrame(got)["start"], expected.explode().drop_nulls()
            assert got.equals(expected), (name, call)
    return table


def lists(names: list[str] = COLUMN_WORKLOADS) -> Table:
    table = Table("library-lists", ["Workload", "Call", "hayrake, GB/s", "ahocorasick_rs, GB/s", "Speed-up"])
    for name in names:
        patterns, text = text_of(name)
        lines, matcher = text.split("\n"), Matcher(patterns, kind="earliest-end", threads=1)
        size, peer_times = sum(len(line.encode()) for line in lines), []
        for implementation in (ahocorasick_rs.Implementation.DFA, ahocorasick_rs.Implementation.ContiguousNFA):
            find = ahocorasick_rs.AhoCorasick(patterns, implementation=implementation).find_matches_as_indexes
            seconds, expected = best_time(lambda find=find, lines=lines: list(map(find, lines)), 0.2)
            peer_times.append(seconds)
        for call in (matcher.contains_rows, matcher.find_all_rows):
            seconds, _ = best_time(partial(call, lines))
            cells = rate(size, seconds), rate(size, min(peer_times)), ratio(min(peer_times) / seconds)
            table.add(name, f"`{call.__name__}`", *cells)
        assert matcher.contains_rows(lines) == list(map(bool, expected))
        assert matcher.find_all_rows(lines).tolist() == [(start, end, id) for row in expected for id, start, end in row]
    return table


def replacing(names: list[str] = WORDS) -> Table:
    table = Table("library-replace", ["Workload", "Call", "hayrake, GB/s", "flashtext, GB/s", "Speed-up"])
    for name in names:
        patterns, text = text_of(name)
        text = text[:FLASHTEXT_BYTES]
        lines, new = text.split("\n"), {pattern: f"<{index}>" for index, pattern in enumerate(patterns)}
        matcher, peer = Matcher(patterns, whole_words=True, threads=1), flashtext.KeywordProcessor(case_sensitive=True)
        for pattern, replacement in new.items():
            peer.add_keyword(pattern, replacement)

        def by_line(replace: Callable[..., str], *arguments: Any, lines: list[str] = lines) -> list[str]:
            return list(map(replace, lines, *[[argument] * len(lines) for argument in arguments]))

        # flashtext is fastest line by line: on one long text, its time can grow with the square of the length.
        their_time, expected = best_time(partial(by_line, peer.replace_keywords), 0.2)
        for call, ours in [
            ("`replace`, whole text", partial(matcher.replace, text, new)),
            ("`replace_rows`", partial(matcher.replace_rows, lines, new)),
            ("`replace`, each line", partial(by_line, matcher.replace, new)),
        ]:
            seconds, got = best_time(ours, 0.2)
            assert got == ("\n".join(expected) if isinstance(got, str) else expected), (name, call)
            table.add(name, call, rate(len(text), seconds), rate(len(text), their_time), ratio(their_time / seconds))
    return table


def streamed(matcher: Matcher, data: bytes) -> int:
    stream, view = matcher.stream(), memoryview(data)
    total = sum(len(stream.feed(view[at : at + STREAM_CHUNK])) for at in range(0, len(data), STREAM_CHUNK))
    return total + len(stream.close())


def read_through(path: Path) -> None:
    buffer = bytearray(256 << 10)
    with path.open("rb", buffering=0) as file:
        while file.readinto(buffer):
            pass


def sources(names: list[str] = [*WORDS, "firewall", "dna-1k", "signatures-50k"]) -> Table:  # noqa: B006
    header = [
        "Workload",
        "Memory, GB/s",
        "Reading alone, GB/s",
        "File, GB/s",
        "Time taken",
        "Stream, GB/s",
        "Time taken",
    ]
    table = Table("library-sources", header)
    for name in names:
        workload = workloads.load(name)
        matcher, data = Matcher(workload.patterns, ignore_case=workload.ignore_case, threads=1), workload.haystack
        in_memory, expected = best_time(partial(matcher.find_all, data))
        from_file, found = best_time(partial(matcher.find_all, workload.path))
        from_stream, count = best_time(partial(streamed, matcher, data))
        assert found == expected and count == len(expected)
        cells = [(rate(len(data), seconds), ratio(seconds / in_memory)) for seconds in (from_file, from_stream)]
        reading, _ = best_time(partial(read_through, workload.path), 0.1)
        table.add(name, rate(len(data), in_memory), rate(len(data), reading), *cells[0], *cells[1])
    return table


def python(code: str, *arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-c", f"import pathlib, pickle, sys; from hayrake import Matcher\n{code}"]
    return subprocess.Popen([*command, *map(str, arguments)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def large_file(folder: Path) -> Table:
    table = Table("library-large-file", ["File", "Matches", "Peak memory, MB"])
    workload, path = workloads.load("words-1k"), folder / "large"
    with path.open("wb") as file:  # the text at each end, and a hole between
        file.write(workload.haystack)
        file.seek(5 * 10**9 - len(workload.haystack))
        file.write(workload.haystack)
    code = "print(pickle.load(sys.stdin.buffer).count(pathlib.Path(sys.argv[1])))\n" + MEMORY.format(
        "status", "'VmHWM'"
    )
    matcher = Matcher(workload.patterns, threads=1)
    count, kilobytes = map(int, python(code, path).communicate(pickle.dumps(matcher))[0].split())
    path.unlink()
    assert count == 2 * matcher.count(workload.path)
    table.add("5 GB, sparse", f"{count:,}", figure(kilobytes * 1024 / 1e6))
    return table


def saved(folder: Path) -> Table:
    header = [
        "Workload",
        "Build, s",
        "Load, s",
        "Speed-up",
        "File, MB",
        "Four processes, MB",
        "Four with no matcher, MB",
    ]
    table = Table("library-saved", header)
    workload, path = workloads.load("digests-1m"), folder / "saved"
    built_in, built = best_time(partial(Matcher, workload.patterns, threads=1))
    built.save(path)
    loaded_in, loaded = best_time(partial(Matcher.load, path))
    sample = b" ".join(workload.patterns[::100])
    assert loaded.find_all(sample) == built.find_all(sample)
    del loaded  # or this process would be charged for a share
    totals = []
    for work in ("m = Matcher.load(sys.argv[1]); m.count(pathlib.Path(sys.argv[2]))", "pass"):
        code = f"{work}\nprint(flush=True); input(); {MEMORY.format('smaps_rollup', repr('Pss:'))}; input()"
        children = [python(code, path, workload.path) for _ in range(4)]
        for child in children:
            child.stdout.readline()
        kilobytes = 0
        for child in children:  # all stay alive until all have measured
            os.write(child.stdin.fileno(), b"\n")
            kilobytes += int(child.stdout.readline())
        for child in children:
            child.communicate(b"\n")
        totals.append(figure(kilobytes * 1024 / 1e6))
    size = figure(path.stat().st_size / 1e6)
    table.add("digests-1m", figure(built_in), figure(loaded_in), ratio(built_in / loaded_in), size, *totals)
    return table


def tables() -> Iterator[Table]:
    yield from (columns(), lists(), replacing(), sources(), column_grid())
    with tempfile.TemporaryDirectory() as folder:
        yield from (text_grid(Path(folder)), large_file(Path(folder)), saved(Path(folder)))
