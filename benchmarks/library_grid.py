"""The grids of the `library` suite. The text is the source of Python's manual, which nothing was tuned to."""

import mmap
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import ahocorasick_rs
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks import workloads
from benchmarks.ladder import COUNTS, HEADER, SAMPLE, Entrant, race, repeats
from benchmarks.measure import Table
from hayrake import Matcher

NEW = "[gone]"
CALLS = ("contains_rows", "count_rows", "find_all_rows", "replace_rows")
MOST_DFA_PATTERNS = 10_000
# Polars builds its automaton in every call, which takes seconds for a million patterns. It gets only the first so many.
MOST_POLARS_PATTERNS = 10_000


@cache
def text(size: int) -> str:
    if size > SAMPLE:
        return text(SAMPLE) * repeats(size)
    manual = b"".join(workloads.files("python3.11-doc", "**/*.rst.txt")).decode("ascii", "ignore")
    return manual[manual.index("The function", 500_000) :][: size - 1] + "\n"


@cache
def phrases(count: int) -> list[str]:
    """Up to a thousand words of the text, and then pairs of dictionary words."""
    rng, words = random.Random(1), [word.decode() for word in workloads.dictionary("wamerican")]
    present = sorted(set(re.findall(r"[a-z]{6,}", text(SAMPLE))) - {"function"})
    chosen = dict.fromkeys(["function", *rng.sample(present, min(count, 1_000) - 1)])
    while len(chosen) < count:
        chosen[f"{rng.choice(words)} {rng.choice(words)}"] = None
    return list(chosen)


@cache
def automaton(count: int, binary: bool = False) -> Callable[[Any], list[tuple[int, int, int]]]:
    forms = ahocorasick_rs.Implementation
    form = forms.DFA if count <= MOST_DFA_PATTERNS else forms.ContiguousNFA
    if binary:
        patterns = [pattern.encode() for pattern in phrases(count)]
        return ahocorasick_rs.BytesAhoCorasick(patterns, implementation=form).find_matches_as_indexes
    return ahocorasick_rs.AhoCorasick(phrases(count), implementation=form).find_matches_as_indexes


@cache
def matcher_for(count: int) -> Matcher:
    return Matcher(phrases(count), kind="earliest-end", threads=1)


def spliced(row: str, matches: list[tuple[int, int, int]]) -> str:
    pieces, copied = [], 0
    for _, start, end in matches:
        pieces.append(row[copied:start])
        copied = end
    return NEW.join([*pieces, row[copied:]])


@cache
def column(container: str, size: int) -> Any:
    if container == "list":
        return text(min(size, SAMPLE)).splitlines() * repeats(size)
    if container == "Arrow":
        return pa.concat_arrays([pa.array(column("list", min(size, SAMPLE)), pa.large_string())] * repeats(size))
    return CONVERT["Arrow", container](column("Arrow", size))


CONVERT: dict[tuple[str, str], Callable[[Any], Any]] = {
    ("list", "Arrow"): pa.array,
    ("list", "Polars"): pl.Series,
    ("list", "pandas"): pd.Series,
    ("Arrow", "list"): pa.Array.to_pylist,
    ("Arrow", "Polars"): pl.Series,
    ("Arrow", "pandas"): pa.Array.to_pandas,
    ("Polars", "list"): pl.Series.to_list,
    ("Polars", "Arrow"): partial(pl.Series.to_arrow, compat_level=pl.CompatLevel.newest()),
    ("Polars", "pandas"): partial(pl.Series.to_pandas, use_pyarrow_extension_array=True),
    ("pandas", "list"): pd.Series.tolist,
    ("pandas", "Polars"): pl.Series,
}


@dataclass
class Peer:
    """It searches for the first `count` phrases in its `home` container, with a form of each of the `CALLS` or None."""

    name: str
    home: str
    count: int
    forms: list[Callable[[Any], Any] | None]

    def entrant(self, container: str, call: str) -> Entrant | None:
        """Only the two that can take any number of patterns are also tried on other containers, with conversions."""
        form = self.forms[CALLS.index(call)]
        if form and container == self.home:
            return entrant(self.name, self.count, container, call, form)
        if not form or self.name not in ("ahocorasick_rs", "Polars"):
            return None
        there, back = CONVERT[container, self.home], CONVERT[self.home, container]
        run = (lambda rows: form(there(rows))) if call == "find_all_rows" else lambda rows: back(form(there(rows)))
        return entrant(self.name, self.count, container, call, run)


def column_peers(count: int) -> Iterator[Peer]:
    find, word, fewer = automaton(count), phrases(count)[0], min(count, MOST_POLARS_PATTERNS)
    words = pl.lit(pl.Series(phrases(fewer))).implode()
    forms = [
        lambda rows: list(map(bool, map(find, rows))),
        lambda rows: list(map(len, map(find, rows))),
        lambda rows: list(map(find, rows)),
        lambda rows: [spliced(row, found) if (found := find(row)) else row for row in rows],
    ]
    yield Peer("ahocorasick_rs", "list", count, forms)
    forms = [
        lambda rows: rows.str.contains_any(words),
        lambda rows: rows.str.find_many(words).list.len(),
        lambda rows: rows.str.find_many(words),
        lambda rows: rows.str.replace_many(words, [NEW]),
    ]
    yield Peer("Polars", "Polars", fewer, forms)
    if count > 1:
        return
    forms = [
        lambda rows: [word in row for row in rows],
        lambda rows: [row.count(word) for row in rows],
        None,
        lambda rows: [row.replace(word, NEW) for row in rows],
    ]
    yield Peer("`str`", "list", count, forms)
    forms = [
        lambda rows: rows.str.contains(word, literal=True),
        lambda rows: rows.str.count_matches(word, literal=True),
        None,
        lambda rows: rows.str.replace_all(word, NEW, literal=True),
    ]
    yield Peer("Polars", "Polars", count, forms)
    forms = [
        lambda rows: pc.match_substring(rows, word),
        lambda rows: pc.count_substring(rows, word),
        None,
        lambda rows: pc.replace_substring(rows, word, NEW),
    ]
    yield Peer("PyArrow", "Arrow", count, forms)
    forms = [
        lambda rows: rows.str.contains(word, regex=False),
        lambda rows: rows.str.count(word),
        None,
        lambda rows: rows.str.replace(word, NEW, regex=False),
    ]
    yield Peer("pandas", "pandas", count, forms)


@cache
def expected_rows(count: int, call: str, size: int) -> pl.Series:
    return as_series(call, next(column_peers(count)).forms[CALLS.index(call)](column("list", size)))


def as_series(call: str, result: Any) -> pl.Series:
    """Of `find_all_rows`, the starts."""
    if call != "find_all_rows":
        return pl.Series(result)
    if isinstance(result, list):
        return pl.Series([start for row in result for _, start, _ in row], dtype=pl.Int64)
    return result.explode().drop_nulls() if isinstance(result, pl.Series) else pl.DataFrame(result)["start"]


def rows_agree(count: int, call: str, size: int, result: Any) -> bool:
    """The length is right, and so is every value for the last repeat of the text."""
    expected = expected_rows(count, call, min(size, SAMPLE))
    result = as_series(call, result) if call == "find_all_rows" else result
    last = pl.Series(result[len(result) - len(expected) :])
    return len(result) == len(expected) * repeats(size) and last.cast(expected.dtype).equals(expected)


def entrant(name: str, count: int, container: str, call: str, run: Callable[[Any], Any]) -> Entrant:
    return Entrant(name, partial(column, container), run, partial(rows_agree, count, call))


def column_grid(counts: tuple[int, ...] = COUNTS) -> Table:
    table = Table("library-column-grid", ["Patterns", "Call", "Column", *HEADER])
    for count in counts:
        matcher, peers = matcher_for(count), list(column_peers(count))
        for call, container in product(CALLS, ("list", "Polars", "pandas", "Arrow")):
            run = (lambda rows: matcher.replace_rows(rows, NEW)) if call == "replace_rows" else getattr(matcher, call)
            rivals = [rival for peer in peers if (rival := peer.entrant(container, call))]
            cells = race(entrant("hayrake", count, container, call, run), rivals)
            table.add(f"{count:,}", f"`{call}`", container, *cells)
    column.cache_clear()
    return table


def tally(count: int, matches: list[tuple[int, int, int]]) -> list[int]:
    counts = [0] * count
    for pattern, _, _ in matches:
        counts[pattern] += 1
    return counts


def search_file(find: Callable[[Any], Any], path: Path) -> Any:
    return find(path.read_bytes())


def search_mapping(find: Callable[[Any], Any], path: Path) -> Any:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapping:
        return find(mapping)


def search_opened(matcher: Matcher, path: Path) -> Any:
    with path.open("rb") as file:
        return matcher.find_all(file)


def text_grid(folder: Path, counts: tuple[int, ...] = COUNTS) -> Table:
    table = Table("library-text-grid", ["Patterns", "Call", *HEADER])

    @cache
    def path(size: int) -> Path:
        (folder / str(size)).write_text(text(size))
        return folder / str(size)

    for count in counts:
        matcher, find, word = matcher_for(count), automaton(count), phrases(count)[0]
        expected = cache(lambda size: find(text(min(size, SAMPLE))))
        rewritten = cache(lambda size: spliced(text(min(size, SAMPLE)), expected(size)))

        def is_replaced(size: int, result: str) -> bool:
            return len(result) == len(rewritten(size)) * repeats(size) and result.endswith(rewritten(size))

        def is_tallied(size: int, result: list[int]) -> bool:
            return result == tally(count, expected(size) * repeats(size))

        def is_found(size: int, result: Any) -> bool:
            starts = (
                [start for _, start, _ in result[: len(expected(size))]] if isinstance(result, list) else result.starts
            )
            firsts = [start for _, start, _ in expected(size)]
            return len(result) == len(firsts) * repeats(size) and list(starts[: len(firsts)]) == firsts

        replacers = {"ahocorasick_rs": lambda text: spliced(text, find(text))}
        counters = {"ahocorasick_rs": lambda text: tally(count, find(text))}
        if count == 1:
            replacers["`str`"] = lambda text: text.replace(word, NEW)
            counters["`str`"] = lambda text: [text.count(word)]
        readers = {
            "ahocorasick_rs": partial(search_file, automaton(count, True)),
            "ahocorasick_rs, mapped": partial(search_mapping, automaton(count, True)),
        }
        for call, data, check, ours, peers in [
            ("`replace`", text, is_replaced, lambda text: matcher.replace(text, NEW), replacers),
            ("`count_by_pattern`", text, is_tallied, matcher.count_by_pattern, counters),
            ("`find_all`, path", path, is_found, matcher.find_all, readers),
            ("`find_all`, open file", path, is_found, partial(search_opened, matcher), readers),
        ]:
            rivals = [Entrant(name, data, run, check) for name, run in peers.items()]
            table.add(f"{count:,}", call, *race(Entrant("hayrake", data, ours, check), rivals))
    text.cache_clear()
    return table
