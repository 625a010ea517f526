"""Arguments, results and reprs."""

import array
import copy
import gc
import inspect
import mmap
import pickle
import subprocess
import sys
import weakref
from collections.abc import Sequence

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from hayrake import Match, Matcher, Matches, Stream

MATCHER = Matcher(["he", "she", "hers"], ignore_case=True)
FOUND = [(1, 4, 1), (2, 4, 0), (2, 6, 2)]
CALLS = ["find_all", "find_iter", "find", "contains", "count", "count_by_pattern"]


@pytest.mark.parametrize(
    ("patterns", "options", "error", "message"),
    [
        ("he", {}, TypeError, "bare str"),
        (b"he", {}, TypeError, "bare bytes"),
        (None, {}, TypeError, "not NoneType"),
        (["he", ""], {}, ValueError, "pattern 1 is empty"),
        (["he", b"she"], {}, TypeError, "pattern 1 is bytes, but pattern 0 is str"),
        (["he", None], {}, TypeError, "pattern 1 .* not NoneType"),
        (["he", 3], {}, TypeError, "pattern 1 .* not int"),
        ([array.array("i", [1])], {}, TypeError, "pattern 0 .* not array"),
        ([bytes((16 << 20) + 1)], {}, ValueError, "pattern 0 has 16,777,217 bytes"),
        (["he"], {"labels": []}, ValueError, "1 patterns, but 0 labels"),
        (["he"], {"labels": "x"}, TypeError, "labels .* bare str"),
        (["he"], {"labels": [b"x"]}, TypeError, "labels must be str"),
        (["he"], {"labels": [1]}, TypeError, "label 0 .* not int"),
        (["he"], {"kind": "longest"}, ValueError, "kind must be one of .*'leftmost-longest'.* not 'longest'"),
        (["he"], {"word_rule": None}, ValueError, "word_rule must be one of"),
        (["he"], {"algorithm": "fast"}, ValueError, "algorithm must be one of"),
        (["he"], {"ignore_case": "false"}, TypeError, "ignore_case must be True or False"),
        (["he"], {"extra_word_chars": ["-"]}, TypeError, "extra_word_chars"),
        (["he"], {"threads": 0}, ValueError, "threads must be from 1"),
        (["he"], {"threads": 1.5}, TypeError, "threads must be an integer"),
        (["he"], {"max_edits": -1}, ValueError, "max_edits must be from 0"),
        (["he"], {"ignorecase": True}, TypeError, "ignorecase"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments(patterns, options, error, message):
    with pytest.raises(error, match=message):
        Matcher(patterns, **options)


@pytest.mark.parametrize(
    ("matcher", "haystack", "message"),
    [
        (MATCHER, None, "not NoneType"),
        (MATCHER, 3, "not int"),
        (MATCHER, ["he"], "not list"),
        (MATCHER, array.array("i", [1]), "one-byte items"),
        (MATCHER, memoryview(b"hhee")[::2], "contiguous"),
        (MATCHER, np.array(["he"]), "one-byte items"),
        (Matcher([b"he"]), "he", "patterns are bytes"),
    ],
)
def test_bad_haystacks(matcher, haystack, message):
    for call in CALLS:
        with pytest.raises(TypeError, match=message):
            getattr(matcher, call)(haystack)
    for new in ("", lambda match, text: text):
        with pytest.raises(TypeError, match=message):
            matcher.replace(haystack, new)


def test_patterns_may_come_in_any_iterable():
    words = ["he", "she", "hers"]
    for patterns in (iter(words), dict.fromkeys(words), np.array(words), pd.Series(words), pl.Series(words)):
        assert Matcher(patterns).find_all("ushers").tolist() == FOUND
    assert Matcher([bytearray(b"a\0"), memoryview(b"b")]).patterns == (b"a\0", b"b")
    assert Matcher(words, labels=map(str.upper, words)).labels == ("HE", "SHE", "HERS")
    assert MATCHER.labels is None


def test_no_patterns_means_no_matches():
    for haystack in ("he", b"he"):
        assert (Matcher([]).count(haystack), Matcher([]).replace(haystack, [])) == (0, haystack)


def test_any_buffer_of_bytes_is_a_haystack():
    with mmap.mmap(-1, 6) as mapped:
        mapped.write(b"ushers")
        for haystack in (mapped, array.array("b", b"ushers"), np.frombuffer(b"ushers", np.uint8).reshape(2, 3)):
            assert MATCHER.find_all(haystack).tolist() == FOUND
            assert MATCHER.replace(haystack, "") == b"urs"


def test_a_buffer_cannot_shrink_under_find_iter():
    haystack = bytearray(b"he" * 50_000)
    matches = MATCHER.find_iter(haystack)
    next(matches)
    with pytest.raises(BufferError):
        haystack.clear()
    del matches
    haystack.clear()


def test_a_matcher_is_immutable():
    for name in ("patterns", "labels", "anything"):
        with pytest.raises(AttributeError):
            setattr(MATCHER, name, ())
    with pytest.raises(TypeError, match="cannot be changed"):
        MATCHER.__init__(["other"])
    assert weakref.ref(MATCHER)() is MATCHER


def test_a_subclass_that_forgets_to_initialise_gets_an_error():
    class Forgetful(Matcher):
        def __init__(self):
            pass

    for call in [*CALLS, "contains_rows"]:
        with pytest.raises(AttributeError):
            getattr(Forgetful(), call)(["he"] if call.endswith("rows") else "he")


def test_match():
    match = MATCHER.find("USHERS")
    assert isinstance(match, Match)
    assert (match.start, match.end, match.pattern_id, match.distance, match.strand) == (*match, 0, "+")
    assert {match} == {(1, 4, 1)}
    assert repr(match) == repr(pickle.loads(pickle.dumps(match))) == "Match(start=1, end=4, pattern_id=1)"
    with pytest.raises(AttributeError):
        match.start = 0


def test_matches_are_indexed_like_a_list():
    matches = MATCHER.find_all("USHERS")
    assert (len(matches), list(matches), list(reversed(matches))) == (3, FOUND, FOUND[::-1])
    assert [type(match) for match in (matches[0], matches.tolist()[0])] == [Match, tuple]
    assert (matches[-1], matches[np.int64(1)]) == (FOUND[-1], FOUND[1])
    for chosen in (slice(1, None), slice(None, None, -2), slice(9, None)):
        assert matches[chosen].tolist() == FOUND[chosen]
    for index, error in [(3, IndexError), (-4, IndexError), ("start", TypeError)]:
        with pytest.raises(error, match=r"[Mm]atch"):
            matches[index]
    assert FOUND[0] in matches
    assert not MATCHER.find_all("")
    assert not isinstance(matches, Sequence)


def test_matches_compare_copy_and_pickle():
    for matches in (MATCHER.find_all("USHERS"), MATCHER.find_all(""), MATCHER.find_all_rows(["", "he"])):
        assert matches == copy.deepcopy(matches) == pickle.loads(pickle.dumps(matches)) != MATCHER.find_all("he")


def test_columns_are_read_only_buffers_that_outlive_their_matches():
    matches = MATCHER.find_all("USHERS")
    columns = [np.asarray(column) for column in (matches.starts, matches.ends, matches.pattern_ids)]
    assert np.shares_memory(columns[0], matches.starts)
    assert (list(matches.distances), matches.strands, hasattr(matches, "rows")) == ([0, 0, 0], "+++", False)
    del matches
    MATCHER.find_all("he he he")
    assert list(zip(*columns, strict=True)) == FOUND
    assert [(column.dtype, column.flags.writeable) for column in columns] == [("i8", False)] * 2 + [("i4", False)]


@pytest.mark.parametrize("haystack", ["USHERS", ""])
def test_matches_become_data_frames(haystack):
    expected = FOUND if haystack else []
    frame, table = pl.DataFrame(MATCHER.find_all(haystack)), pa.table(MATCHER.find_all(haystack))
    gc.collect()
    table.validate(full=True)
    assert frame.schema == {"start": pl.Int64, "end": pl.Int64, "pattern_id": pl.Int32}
    assert frame.rows() == [tuple(row.values()) for row in table.to_pylist()] == expected
    by_row = pl.DataFrame(MATCHER.find_all_rows([None, haystack]))
    assert (by_row.columns, by_row.rows()) == (["row", *frame.columns], [(1, *match) for match in expected])


def test_arrow_shares_the_columns():
    matches = MATCHER.find_all("USHERS")
    assert pa.table(matches)["start"].chunk(0).buffers()[1].address == np.asarray(matches.starts).ctypes.data


def test_reprs():
    assert repr(MATCHER) == "Matcher(['he', 'she', 'hers'], ignore_case=True)"
    assert repr(Matcher([b"a" * 99] * 1000, kind="earliest-end")).endswith("... 1,000 patterns], kind='earliest-end')")
    assert repr(Matcher(["a" * 99])) == f"Matcher(['{'a' * 40}'...])"
    assert repr(MATCHER.find_all("USHERS")) == "<3 matches: (1, 4, 1), (2, 4, 0), (2, 6, 2)>"
    assert repr(MATCHER.find_all("he" * 1000)).startswith("<1,000 matches: (0, 2, 0), ")
    assert repr(MATCHER.find_all_rows(["", "he"])) == "<1 match: (0, 2, 0) in row 1>"
    assert repr(MATCHER.find_all("")) == "<0 matches>"


def test_explain():
    lines = dict(line.split(": ", 1) for line in Matcher(["he"], threads=1).explain().splitlines())
    assert {"engine", "instruction set", "memory"} <= lines.keys()
    assert lines["threads"] == "1"


def test_everything_public_has_a_docstring():
    for kind in (Matcher, Matches, Stream):
        members = [getattr(kind, name) for name in dir(kind) if not name.startswith("_")]
        assert all(map(inspect.getdoc, [kind, *members]))
    assert list(inspect.signature(Matcher.replace).parameters) == ["self", "haystack", "new"]


def test_a_plain_search_imports_nothing_heavy():
    code = (
        "import sys; before = set(sys.modules); import hayrake; m = hayrake.Matcher(['he'])\n"
        "m.find_all('she'), m.replace('she', 'o'), m.stream().feed('she'); print(*set(sys.modules) - before)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.partition(".")[0] for name in imported}.isdisjoint(["typing", "re", "collections", "numpy", "json"])


def test_distances_and_strands_go_wherever_matches_do():
    matches = Matcher(["AAGC"], dna=True, both_strands=True, max_mismatches=1).find_all("TAAGGTTTTGCTTT")
    rows = [(*match, match.distance, match.strand) for match in matches]
    assert {(1, 5, 0, 1, "+"), (9, 13, 0, 0, "-")} <= set(rows)
    for same in (matches, matches[:], pickle.loads(pickle.dumps(matches))):
        assert pl.DataFrame(same).rows() == [tuple(row.values()) for row in pa.table(same).to_pylist()] == rows
    assert repr(pickle.loads(pickle.dumps(matches[0]))) == "Match(start=1, end=5, pattern_id=0, distance=1, strand='+')"


def test_the_signature_that_help_shows_has_every_option_with_its_default():
    defaults = {name: parameter.default for name, parameter in inspect.signature(Matcher).parameters.items()}
    assert defaults == {"patterns": inspect.Parameter.empty, "labels": None, **vars(Matcher([])._options)}


def test_find_iter_on_a_short_haystack_with_more_matches_than_a_batch():
    matcher, haystack = Matcher(["a" * length for length in range(1, 30)]), "a" * 2000
    assert list(matcher.find_iter(haystack)) == matcher.find_all(haystack).tolist()


@pytest.mark.parametrize("kind", ["overlapping", "leftmost-longest", "leftmost-first", "earliest-end"])
def test_one_call_leaves_nothing_behind_for_the_next(kind):
    matcher = Matcher(["abc", "b", "cde"], kind=kind)
    first = matcher.find_all("..abcde")
    expected = first.tolist()
    assert matcher.find("......abcde") is not None
    assert len(matcher.find_all("...")) == 0
    assert matcher.find_all("..abcde").tolist() == first.tolist() == expected
