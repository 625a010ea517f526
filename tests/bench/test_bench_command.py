"""`hayrake bench`, as users run it."""

import csv
import gzip
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from hayrake import Matcher
from hayrake.bench import sweep
from hayrake.cli import main
from hayrake.options import CLASSICAL_ALGORITHMS

BIN = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("list").write_bytes(b"\xef\xbb\xbfher\r\nhere\r\n\r\nthe\r\n")
    Path("text").write_bytes(b"THERE and there, " * 10)
    Path("empty").touch()


def results():
    with open("out.csv") as file:
        return list(csv.DictReader(file))


def bench(words):
    assert main(["bench", "--seconds", "0", "--csv", "out.csv", *words.split()]) == 0
    return results()


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize("name", ["list", "text"])
def test_the_results_never_replace_an_input(name):
    before = Path(name).read_bytes()
    assert main(["bench", "--seconds=0", "-f", "list", "text", "--csv", name]) == 2
    assert Path(name).read_bytes() == before


def test_every_algorithm_on_the_users_files(capsys):
    rows = bench("-f list --threads 2 text")
    assert column(rows, "algorithm")[::2] == ["auto", *CLASSICAL_ALGORITHMS]
    assert column(rows, "threads") == ["1", "2"] * 8
    assert {(row["patterns"], row["searched"], row["matches"]) for row in rows} == {("3", "170", "30")}
    assert float(rows[1]["speed_up"]) == pytest.approx(float(rows[0]["seconds"]) / float(rows[1]["seconds"]))
    header, first, *rest = capsys.readouterr().out.splitlines()
    assert header.split()[-7:] == ["matches", "ms", "MB/s", "speed-up", "build", "ms", "memory"]
    assert first.split()[:6] == ["auto", "3", "17.6%", "1", "170B", "30"]
    assert rest[-1] == "All runs found the same matches."


def test_every_combination_of_generated_data():
    rows = bench(
        "--algorithms auto,head-body -j 1 --dictionary-sizes 1,50 --text-sizes 8K,16K --chunk-sizes 1K,4K "
        "--match-ratios 0,32%"
    )
    names = "algorithm", "patterns", "text_size", "chunk_size", "asked_ratio"
    assert len(rows) == len({tuple(row[name] for name in names) for row in rows}) == 32
    for row in rows:
        assert float(row["match_ratio"]) == pytest.approx(float(row["asked_ratio"]), abs=0.03)


def test_options_and_inputs_are_those_of_a_search():
    Path("text.gz").write_bytes(gzip.compress(Path("text").read_text().encode("utf-16")))
    Path("reads.fa").write_text(">ACGT\nAC\nGT\n")
    assert column(bench("--algorithms kmp -j 1 -i there text text.gz"), "matches") == ["40"]
    assert column(bench("--algorithms auto -j 1 --dna ACGT reads.fa"), "text_size") == ["4"]
    Matcher(["THE"], ignore_case=True).save("saved")
    assert column(bench("--algorithms kmp -j 1 --matcher saved text"), "matches") == ["20"]


def test_only_auto_takes_inexact_options():
    assert column(bench("-j 1 --max-edits 1 there text"), "algorithm") == ["auto"]


def test_a_slow_algorithm_gets_part_of_the_text(capsys):
    (row,) = bench("--algorithms naive -j 1 --dictionary-sizes 5000 --text-sizes 1M")
    assert int(row["searched"]) < int(row["text_size"])
    assert "* Only the first part of the text" in capsys.readouterr().out


def test_a_disagreement_is_an_error(monkeypatch, capfd):
    monkeypatch.setattr(sweep, "timed_build", lambda *_: (1.0, Matcher(["he"])))
    assert main(["bench", "--csv", "out.csv", "er", "text"]) == 2
    assert "found different matches" in capfd.readouterr().err
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("sweeps", ["-j 1", "-j 2 --text-sizes 50,100 --match-ratios 0,0.5"])
def test_plots(sweeps):
    bench(f"--algorithms kmp,horspool {sweeps} --plot plot.svg -f list text")
    assert ElementTree.parse("plot.svg").getroot().tag.endswith("svg")
    assert all(words in Path("plot.svg").read_text() for words in ("kmp", "horspool", "MB/s"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--algorithms kmp,quick", "--algorithms must be among auto, sieve, naive"),
        ("--threads 0", "--threads must be from 1 to 1,024"),
        ("--threads 1,,2", "--threads must be a whole number"),
        ("--match-ratios 32", "from 0 to 1, or from 0% to 100%"),
        ("--seconds nan", "--seconds must be from 0 to 3600"),
        ("--dictionary-sizes 4 -f list", "asks for 4 patterns, but there are 3"),
        ("--text-sizes 1K the text", "asks for 1,024 bytes, but the text has 170"),
        ("--ranks 2", "need --mpi"),
        ("--plot plot.txt", "png, svg, pdf"),
        ("--csv no/such/folder the text", "no/such/folder: No such file"),
        ("--algorithms kmp --max-edits 1 the text", "kmp"),
        ("text", "text is a file: give the patterns"),
        ("--dna", "need patterns of your own"),
        ("the missing", "missing: No such file"),
        ("the empty", "there is no text"),
        ("-f empty text", "there are no patterns"),
    ],
)
def test_mistakes(words, message, capfd):
    assert main(["bench", *words.split()]) == 2
    out, err = capfd.readouterr()
    assert message in err
    assert not out


def on_ranks(count, words):
    command = [BIN / "mpiexec", "-n", str(count), BIN / "hayrake", "bench", "--mpi", "--seconds", "0", *words.split()]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("ship", ["", "--ship"])
def test_ranks_and_piece_sizes(ship):
    job = on_ranks(3, f"--algorithms aho-corasick,head-body --piece-sizes 20,1K {ship} --csv out.csv -f list text")
    assert job.returncode == 0, job.stderr
    assert job.stdout.count("All runs found the same matches.") == 1
    assert column(results(), "ranks") == ["1", "2", "3"] * 4
    assert column(results(), "piece_size") == (["20"] * 3 + ["1024"] * 3) * 2
    assert set(column(results(), "matches")) == {"30"}


def test_a_mistake_on_rank_0_ends_the_job():
    job = on_ranks(2, "--ranks 4")
    assert job.returncode == 2
    assert job.stderr.count("--ranks asks for 4, but mpiexec started 2") == 1
