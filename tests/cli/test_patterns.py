"""Lists, tables and saved matchers, as people really save them."""

import gzip
from pathlib import Path

import pytest

LOG = "GET evil.com/x\nfine\nfrom 10.1.2.3 ran müller.exe\n"
LIST = "evil.com\n10.1.2.3\nmüller.exe\n"
TABLE = "ioc,threat\nevil.com,Emotet\n10.1.2.3,Cobalt Strike\nmüller.exe,Qakbot\n"
HITS = [["1", "evil.com", "Emotet"], ["3", "10.1.2.3", "Cobalt Strike"], ["3", "müller.exe", "Qakbot"]]
COLUMNS = ["--pattern-column", "ioc", "--label-column", "threat"]
SAVED_AS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def find(hayrake):
    def run(contents, *flags):
        Path("iocs").write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return hayrake("find", "-f", "iocs", "--fields=line,pattern,label", *flags, stdin=LOG.encode())

    return run


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_list_and_a_table_however_saved(find, form):
    listed, tabled = find(SAVED_AS[form](LIST)), find(SAVED_AS[form](TABLE), *COLUMNS)
    assert [row[:2] for row in listed.rows[1:]] == [hit[:2] for hit in HITS]
    assert tabled.rows[1:] == HITS
    assert listed.err == tabled.err == ""


@pytest.mark.parametrize("form", [form for form in SAVED_AS if form != "cr"])
@pytest.mark.parametrize("flags", [[], ["--wildcard=?"]])
def test_each_line_of_a_list_is_a_whole_line_of_itself(hayrake, form, flags):
    Path("list").write_bytes(SAVED_AS[form](LIST))
    Path("longer").write_bytes(SAVED_AS[form](LIST.replace("\n", "x\n")))
    assert hayrake("grep", "-xch", *flags, "-f", "list", "list", "longer").out == b"3\n0\n"


def test_a_typed_pattern_must_fill_the_line_as_in_grep(hayrake):
    assert hayrake("grep", "-xc", "pin", stdin=b"\xef\xbb\xbfpin\npin\r\npin\n").out == b"1\n"


@pytest.mark.parametrize(("contents", "flags", "line"), [(LIST, [], 3), (TABLE, COLUMNS, 4)])
def test_decomposed_accents_get_a_note(find, contents, flags, line):
    assert (
        f"iocs, line {line}: this is not in Unicode's usual form" in find(contents.replace("ü", "u\u0308"), *flags).err
    )


@pytest.mark.parametrize(
    "table",
    [
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , "),
        TABLE.replace("ioc,threat", "IOC,Threat"),
        "Indicators, exported today\n\n" + TABLE,
        "IOC,\n" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE + ",\n,no pattern\nioc,threat\n",
        'threat,note,ioc\nEmotet,"a, ""b""\nc",evil.com\n"Cobalt Strike",,10.1.2.3\nQakbot,,müller.exe\n',
    ],
)
def test_tables_from_spreadsheets(find, table):
    assert find(table, *COLUMNS).rows[1:] == HITS


def test_columns_by_number_have_no_header(find):
    assert find(TABLE.partition("\n")[2], "--pattern-column=1", "--label-column=2").rows[1:] == HITS


@pytest.mark.parametrize(
    ("contents", "flags", "message"),
    [
        (TABLE, ["--pattern-column=domain"], "no column 'domain'; its columns are 'ioc', 'threat'"),
        ("", COLUMNS, "it is empty"),
        ("ioc,IOC\na,b\n", COLUMNS[:2], "more than one column is named 'ioc'"),
        (TABLE + "a,b,c\n", COLUMNS, "line 5: more cells than the header"),
        (TABLE + 'a,"b\nc,d\n', COLUMNS, "line 5: unexpected end of data: a quote is out of place"),
        (TABLE + '"a\nb",c\n', COLUMNS, "line 5: a pattern runs over several lines"),
        (LIST.encode("cp1252"), [], "iocs, line 3: this is not UTF-8 text"),
        (LIST.encode("utf-16-le"), [], "--encoding"),
        ("a\nb\0\n", [], "line 2: this is not UTF-8 text, as it has a NUL"),
        (b"PK\3\4\0\0", [], "save the sheet as CSV"),
        (LIST, ["--label-column=x"], "--label-column needs --pattern-column"),
        ("4D 5A\n\n4D 5G\n", ["--hex"], "iocs, line 3: the pattern"),
        (">one\nAC\nGo\n", ["--dna", "--fields=start"], "iocs: the pattern"),
        ("abcdef\nab\n", ["--max-edits=2"], "--max-edits"),
    ],
)
def test_a_refusal_names_its_cause(find, contents, flags, message):
    result = find(contents, *flags)
    assert (result.status, result.out) == (2, b"")
    assert message in result.err


@pytest.mark.parametrize("flag", ["--encoding", "--pattern-encoding"])
def test_a_list_in_a_named_encoding(hayrake, flag):
    Path("list").write_bytes(LIST.encode("cp1252"))
    log = LOG.encode("cp1252" if flag == "--encoding" else "utf-8")
    assert hayrake("grep", "-o", "-f", "list", flag, "cp1252", stdin=log).out == LIST.encode()


def test_what_may_hide_matches_gets_a_note(find, hayrake):
    assert "iocs, line 2: the space at the edge" in find("fine\nevil.com \n").err
    assert find("evil.com \n", "-s").err == ""
    assert "iocs has no patterns" in find("\n").err
    Path("iocs.csv").write_text(TABLE)
    assert "--pattern-column" in hayrake("grep", "-f", "iocs.csv", stdin=LOG.encode()).err


def test_patterns_without_labels_are_their_own(find):
    assert find(TABLE, *COLUMNS, "-e", "fine").rows[1:] == [HITS[0], ["2", "fine", "fine"], *HITS[1:]]


def test_a_list_on_standard_input(hayrake):
    Path("log").write_text(LOG)
    assert hayrake("grep", "-c", "-f", "-", "log", stdin=LIST.encode()).out == b"2\n"
    assert "cannot give both" in hayrake("grep", "-f", "-").err


def test_a_typed_pattern_may_be_any_bytes(hayrake):
    assert hayrake("grep", "-ab", "caf\udce9", stdin=b"cafe\ncaf\xe9\n").out == b"5:caf\xe9\n"


def test_a_saved_matcher_keeps_its_labels_and_options(hayrake):
    Path("iocs").write_text(TABLE)
    assert hayrake("compile", "-i", "-f", "iocs", *COLUMNS, "-o", "saved") == (0, b"", "")
    log = LOG.upper().encode()
    assert hayrake("find", "--matcher=saved", "--fields=line,pattern,label", stdin=log).rows[1:] == HITS
    assert hayrake("grep", "--matcher=saved", "-c", stdin=log).out == b"2\n"


def test_flags_change_a_saved_matcher(hayrake):
    hayrake("compile", "-e", "hay", "-o", "saved")
    text = "HAY\nhayrake\n用hay写\n".encode()
    assert hayrake("grep", "--matcher=saved", "-iw", stdin=text).out == b"HAY\n"
    assert hayrake("count", "--matcher=saved", "-iw", stdin=text).rows[1] == ["2", "hay"]


def test_compile_never_overwrites_its_list(hayrake):
    Path("list").write_text(LIST)
    assert "would overwrite list" in hayrake("compile", "-f", "list", "-o", "./list").err
    assert Path("list").read_text() == LIST
    assert hayrake("grep", "--matcher=list").status == 2
