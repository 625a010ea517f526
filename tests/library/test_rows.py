"""The calls on columns give what the plain calls give on each row."""

import itertools
import random
import subprocess
import sys
from collections import deque

import nanoarrow as na
import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import options, searches

from hayrake import Matcher
from hayrake.options import KINDS

ROWS = [
    "ushers",
    None,
    "",
    "s",
    "he",
    "上海 SHE é hers",
    "nothing in this row, which is a long one " * 5,
    None,
    "he",
] * 3
BINARY_ROWS = [row if row is None else row.encode() for row in ROWS]


def sliced(column):
    return lambda rows: column([rows[0]] * 11 + rows + [rows[0]])[11:-1]


def chunked(kind):
    return lambda rows: pa.chunked_array([rows[:4], [], rows[4:5], rows[5:]], kind)


def hiding_text_under_nulls(rows):
    full = pa.array(["she" if row is None else row for row in rows])
    return pa.Array.from_buffers(full.type, len(rows), [pa.array(rows).buffers()[0], *full.buffers()[1:]])


def pandas(dtype):
    return lambda rows: pd.Series(rows, index=range(100, 100 - len(rows), -1), name="notes", dtype=dtype)


def polars(dtype):
    return lambda rows: pl.Series("notes", rows, dtype)


COLUMNS = {
    "list": list,
    "numpy object": lambda rows: np.array(rows, object),
    "numpy StringDType": lambda rows: np.array(rows, np.dtypes.StringDType(na_object=None)),
    "numpy masked": lambda rows: np.ma.masked_array([row or "" for row in rows], [row is None for row in rows]),
    "pandas object": pandas(object),
    "pandas str": pandas("str"),
    "pandas python": pandas("string[python]"),
    "pandas pyarrow": pandas("string[pyarrow]"),
    "pandas ArrowDtype": pandas(pd.ArrowDtype(pa.string())),
    "pandas category": pandas("category"),
    "pandas sliced": sliced(pandas("str")),
    "pandas Index": lambda rows: pd.Index(rows, name="notes"),
    "pandas array": lambda rows: pd.array(rows, "string"),
    "polars": polars(pl.String),
    "polars sliced": sliced(polars(pl.String)),
    "polars chunked": lambda rows: pl.concat([pl.Series("notes", [row], pl.String) for row in rows], rechunk=False),
    "polars Categorical": sliced(polars(pl.Categorical)),
    "polars Enum": polars(pl.Enum([*map(str, range(200)), *sorted(set(ROWS) - {None})])),
    "arrow string": pa.array,
    "arrow large": sliced(lambda rows: pa.array(rows, pa.large_string())),
    "arrow view": sliced(lambda rows: pa.array(rows, pa.string_view())),
    "arrow chunked": chunked(pa.string()),
    "arrow hidden": sliced(hiding_text_under_nulls),
    "arrow dictionary": sliced(lambda rows: pa.array(rows).dictionary_encode()),
    "arrow null category": lambda rows: pa.array(rows).dictionary_encode(null_encoding="encode"),
    "arrow chunked dictionary": chunked(pa.dictionary(pa.int8(), pa.string())),
    "nanoarrow": lambda rows: na.Array(rows, na.string()),
}
BINARY_COLUMNS = {
    "list": list,
    "numpy": lambda rows: np.array(rows, object),
    "pandas": pandas(object),
    "polars": sliced(polars(pl.Binary)),
    "arrow binary": sliced(pa.array),
    "arrow large": chunked(pa.large_binary()),
    "arrow view": chunked(pa.binary_view()),
}


def values(column):
    method = next((name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name)), None)
    return [None if pd.isna(value) else value for value in (getattr(column, method)() if method else column)]


def each(call, rows):
    return [None if row is None else call(row) for row in rows]


def check_rows(matcher, column, rows, new="<é>"):
    """Returns the results that come in a container."""
    found = matcher.find_all_rows(column)
    expected = [(index, match) for index, row in enumerate(rows) if row for match in matcher.find_all(row)]
    assert list(zip(found.rows, found, strict=True)) == expected
    assert [(match.distance, match.strand) for match in found] == [(m.distance, m.strand) for _, m in expected]
    results = [matcher.contains_rows(column), matcher.count_rows(column), matcher.replace_rows(column, new)]
    calls = [matcher.contains, matcher.count, lambda row: matcher.replace(row, new)]
    assert [values(result) for result in results] == [each(call, rows) for call in calls]
    return results


@pytest.mark.parametrize("new", ["<é>", {"he": ""}, lambda match, text: f"{text}{match.start}"], ids=type)
@pytest.mark.parametrize("name", COLUMNS)
def test_every_kind_of_column(name, new):
    column = COLUMNS[name](ROWS)
    matcher = Matcher(["he", "she", "hers", "海"], ignore_case=True)
    check_rows(matcher._tuned(2, 1), column, ROWS, new)
    for result in check_rows(matcher, column, ROWS, new):
        if isinstance(column, pa.Array):
            result.validate(full=True)
        else:
            assert isinstance(result, pd.api.extensions.ExtensionArray if name == "pandas array" else type(column))
        assert getattr(result, "name", None) == getattr(column, "name", None)
        assert not isinstance(column, pd.Series) or result.index.equals(column.index)


@pytest.mark.parametrize("name", ["polars", "arrow string", "arrow large"])
def test_a_short_column_gives_the_start_of_what_a_long_one_does(name):
    matcher, column = Matcher(["he", "海"]), COLUMNS[name](ROWS)
    for short, long in zip(check_rows(matcher, column[:6], ROWS[:6]), check_rows(matcher, column, ROWS), strict=True):
        assert (
            short.equals(long[:6], check_dtypes=True, check_names=True) if name == "polars" else short.equals(long[:6])
        )


@pytest.mark.parametrize("patterns", [["he", "海"], [b"he", b"\xb5"]])
@pytest.mark.parametrize("name", BINARY_COLUMNS)
def test_binary_columns(name, patterns):
    for new in (b"\xff", lambda match, text: text * 2):
        check_rows(Matcher(patterns), BINARY_COLUMNS[name](BINARY_ROWS), BINARY_ROWS, new)


@pytest.mark.parametrize("rows", [[], [None, None], ["", ""]], ids=str)
@pytest.mark.parametrize(
    "column",
    [
        *[COLUMNS[name] for name in ("list", "numpy object", "pandas object", "pandas str", "pandas category")],
        *[polars(pl.String), polars(pl.Categorical), pl.Series, pa.array, lambda rows: pa.array(rows, pa.string())],
        lambda rows: pa.chunked_array([[row] for row in rows], pa.string_view()),
    ],
)
def test_columns_with_no_text(column, rows):
    check_rows(Matcher(["he"]), column(rows), rows)


def test_the_types_of_results():
    matcher = Matcher(["he"])
    assert matcher.contains_rows(("he", "x")) == matcher.contains_rows(iter(["he", "x"])) == [True, False]
    assert matcher.count_rows(deque(["he he", float("nan"), pd.NA])) == [2, None, None]
    assert [type(row) for row in matcher.replace_rows([bytearray(b"x"), memoryview(b"he")], b"")] == [bytes, bytes]
    fixed = np.array(["he", "x"])
    assert (matcher.contains_rows(fixed).dtype, matcher.count_rows(fixed).dtype) == (bool, np.int64)
    assert matcher.contains_rows(fixed).flags.writeable
    assert matcher.replace_rows(fixed, "longer").tolist() == ["longer", "x"]
    assert matcher.replace_rows(fixed.astype("S"), "é").tolist() == ["é".encode(), b"x"]
    for name in ("object", "str", "python", "pyarrow", "ArrowDtype"):
        series = COLUMNS[f"pandas {name}"](ROWS)
        assert [result.dtype for result in check_rows(matcher, series, ROWS)] == ["boolean", "Int64", series.dtype]
        assert series[matcher.contains_rows(series)].tolist() == [row for row in ROWS if row and "he" in row]
    assert [result.dtype for result in check_rows(matcher, pl.Series(ROWS), ROWS)] == [pl.Boolean, pl.Int64, pl.String]
    for kind in (pa.string(), pa.large_string(), pa.string_view()):
        assert [result.type for result in check_rows(matcher, pa.array(ROWS, kind), ROWS)] == ["bool", "int64", kind]


def test_the_column_is_left_as_it_was():
    rows = ["he", "x"]
    assert Matcher(["he"]).replace_rows(rows, "") == ["", "x"]
    assert rows == ["he", "x"]


@given(search=searches(), options=options, data=st.data())
def test_no_match_or_word_spans_two_rows(search, options, data):
    patterns, haystack = search
    cuts = sorted(data.draw(st.lists(st.integers(0, len(haystack)), max_size=30)))
    rows = [haystack[start:end] for start, end in itertools.pairwise([0, *cuts, len(haystack)])]
    matcher = Matcher(patterns, **options)._tuned(2, data.draw(st.sampled_from([0, 1, 3, 20])))
    assert each(lambda row: matcher.find_all(row).tolist(), rows) == [
        oracle.find_all(patterns, row, **options) for row in rows
    ]
    for column in (rows, pa.array(rows), pl.Series(rows)):
        check_rows(matcher, column, rows, [f"<{index}é>" * (index % 3) for index in range(len(patterns))])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("words_in_a_row", "count"), [(8, 12_000), (300, 800), (40_000, 4)])
def test_many_batches(kind, words_in_a_row, count):
    rng = random.Random(kind)
    vocabulary = ["".join(rng.choices("abcdeK\u212aé海", k=rng.randint(2, 7))) for _ in range(3000)]
    rows = [" ".join(rng.choices(vocabulary, k=rng.randrange(2 * words_in_a_row))) for _ in range(count)]
    rows[count // 2 :] = [None if rng.random() < 0.1 else "-" * len(row) + row[:5] for row in rows[count // 2 :]]
    folds = kind.startswith("leftmost")
    matcher = Matcher(vocabulary[:30], kind=kind, ignore_case=folds, whole_words=folds, threads=1 + len(kind) % 2)
    check_rows(matcher, {"overlapping": list, "leftmost-first": pa.array}.get(kind, pl.Series)(rows), rows)


def test_contains_rows_does_not_list_occurrences():
    """There are 10^11 of them."""
    matcher = Matcher(["a" * size for size in range(1, 101)] * 500)
    assert matcher.contains_rows(["a" * 400] * 5_000) == [True] * 5_000


def test_in_a_polars_expression():
    matcher = Matcher(["he"])
    found = pl.col("notes").map_batches(matcher.contains_rows, pl.Boolean, is_elementwise=True)
    assert pl.LazyFrame({"notes": ["she", None, "x"]}).filter(found).collect()["notes"].to_list() == ["she"]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("she", "not str"),
        (b"she", "not bytes"),
        (None, "not NoneType"),
        ({"she"}, "not set"),
        ({"a": ["she"]}, "not dict"),
        (["she", 1], "row 1 .* not int"),
        ([1.5], "row 0 .* not float"),
        ([["she"]], "row 0 .* not list"),
        ([None, "she", b"he"], "row 2 is bytes, but row 1 is str"),
        ([b"she", "he"], "row 1 is str, but row 0 is bytes"),
        (np.arange(3), "int64"),
        (np.array([["she"]]), "one dimension"),
        (pd.Series([1.5]), "float64"),
        (pd.Series([1], dtype="category"), "category"),
        (pd.Series([1], dtype="int8[pyarrow]"), "int8"),
        (pd.Series(pd.period_range("2020", periods=1)), "[Pp]eriod"),
        (pd.MultiIndex.from_tuples([("a", "b")]), "MultiIndex"),
        (pd.DataFrame({"a": ["she"]}), "DataFrame"),
        (pl.Series([1]), "Int64"),
        (pl.Series([["she"]]), r"List\(String\)"),
        (pl.Series([object()]), "Object"),
        (pl.DataFrame({"a": ["she"]}), "DataFrame"),
        (pl.col("a"), "Expr"),
        (pa.array([1]).dictionary_encode(), "int64"),
        (pa.table({"a": ["she"]}), "Table"),
        (na.Array([1], na.int32()), "int32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_types_are_named(column, message):
    matcher = Matcher(["he"])
    for call in (matcher.contains_rows, matcher.count_rows, matcher.find_all_rows):
        with pytest.raises(TypeError, match=message):
            call(column)
    for new in ("", lambda match, text: text):
        with pytest.raises(TypeError, match=message):
            matcher.replace_rows(column, new)


@pytest.mark.parametrize("column", [list, pa.array, pl.Series, pd.Series])
def test_str_and_bytes_do_not_mix(column):
    with pytest.raises(TypeError, match="patterns are bytes"):
        Matcher([b"he"]).contains_rows(column(["she"]))
    with pytest.raises(TypeError, match="must be str"):
        Matcher(["he"]).replace_rows(column(["she"]), b"\xff")


@pytest.mark.parametrize("new", ["\ud800", lambda match, text: "\ud800"], ids=type)
def test_only_python_strings_may_hold_a_lone_surrogate(new):
    assert Matcher(["he"]).replace_rows(["\udc80he"], new) == ["\udc80\ud800"]
    for column in (pl.Series(["he"]), pa.array(["he"]), pl.Series(["he"] * 99)):
        with pytest.raises(UnicodeError):
            Matcher(["he"]).replace_rows(column, new)


@pytest.mark.parametrize(
    ("column", "absent"),
    [
        ("['she']", "numpy pandas polars pyarrow nanoarrow"),
        ("__import__('polars').Series(['she'] * 99)", "numpy pandas pyarrow"),
        ("__import__('pandas').Series(['she'])", "polars pyarrow"),
    ],
)
def test_no_other_library_is_needed(column, absent):
    code = f"import sys; sys.modules.update(dict.fromkeys({absent.split()})); import hayrake; c = {column}\n"
    code += "m = hayrake.Matcher(['he']); print(m.count_rows(c)[0], m.replace_rows(c, 'o')[0])"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"1 so\n"


@pytest.mark.parametrize(
    "options",
    [
        {"wildcard": "C"},
        {"max_mismatches": 1},
        {"max_edits": 1},
        {"max_edits": 2, "kind": "leftmost-longest", "ignore_case": True},
        {"max_edits": 1, "whole_words": True, "kind": "earliest-end"},
        {"dna": True, "both_strands": True},
        {"dna": True, "both_strands": True, "max_mismatches": 1},
    ],
    ids=str,
)
def test_inexact_matchers(options):
    rng = random.Random(1)
    rows = [None, *("".join(rng.choices("AAACCGGTTT aé", k=rng.randrange(30))) for _ in range(400)), "ACGT" * 900]
    matcher = Matcher(["ACGT", "TTA", "GATTACA"], **options)
    for column in (rows, pa.array(rows), pl.Series(rows)):
        check_rows(matcher, column, rows)
    check_rows(matcher._tuned(2, 3), rows, rows)
    check_rows(matcher, rows[-1:] * 3, rows[-1:] * 3)
