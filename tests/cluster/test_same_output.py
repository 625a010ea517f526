import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.hosts import MPIEXEC
from hayrake import Matcher
from hayrake.options import ALGORITHMS, KINDS

HERE = Path(__file__).parent
PATTERNS = "-e aab -e aa -e kaé -e bcb"
LINES = [
    *(f"find {PATTERNS} --algorithm={algorithm} data/text" for algorithm in ALGORITHMS),
    *(f"{name} {PATTERNS} --kind={kind} -ir data" for name in ("find", "count") for kind in KINDS),
    *(f"grep {PATTERNS} {flags} -r data" for flags in ("-nC2", "-vb", "-c", "-oiw", "-m9 -A1", "-l", "-xn", "-q")),
    f"find {PATTERNS} --fields=file,line,match,text --format=jsonl --max-edits=1 -r data missing",
    f"grep {PATTERNS} -n --wildcard=b --color=always data/text.gz",
    "find --hex -e 61??0A data/text data/text.gz",
    "find --dna --both-strands --max-mismatches=1 -e AARCA --format=bed data/genome.fa",
    "grep --dna -c -e AACAAC data/genome.fa",
    "count -f labels.csv --pattern-column=word --label-column=label data/text",
    "grep absent data/text",
]


@pytest.fixture(autouse=True)
def tree(text):
    Path("data/text.gz").write_bytes(gzip.compress(text))
    Path("data/utf-16").write_bytes(text.decode()[:3000].encode("utf-16"))
    Path("data/binary").write_bytes(text[:5000] + b"\0")
    Path("data/empty").touch()
    for index in range(20):
        Path(f"data/small{index}").write_bytes(text[index * 100 :][:150])
    bases = text.translate(b"ACGTAACA" * 32)
    Path("data/genome.fa").write_bytes(b">long\n" + bases[:9000] + b"\n>short\n" + bases[:50] + b"\n")
    Path("labels.csv").write_text("word,label\naa,double\nbc,pair\n")


@pytest.mark.parametrize(("ranks", "flags"), [(1, ""), (2, "-j2"), (4, ""), (4, "--ship")])
def test_commands_give_the_bytes_of_one_process(mpiexec, ranks, flags):
    Path("commands.json").write_text(json.dumps([line.split() for line in LINES]))
    alone = subprocess.run([sys.executable, HERE / "run_commands.py", "alone"], capture_output=True, check=True)
    shared = mpiexec(ranks, HERE / "run_commands.py", "shared", "--mpi", "--piece-size=1000", *flags.split())
    assert (shared.returncode, shared.stderr) == (0, alone.stderr)
    for index, line in enumerate(LINES):
        expected = Path(f"alone-{index}").read_bytes()
        assert expected or " -q " in line
        assert Path(f"shared-{index}").read_bytes() == expected, line


@pytest.mark.parametrize("ranks", [1, 2, 4])
def test_the_library_in_a_users_program(mpiexec, ranks):
    result = mpiexec(ranks, "-m", "mpi4py", HERE / "run_library.py")
    assert (result.returncode, result.stderr.decode()) == (0, "")


@pytest.mark.parametrize(("pattern", "status"), [("aab", 0), ("absent", 1)])
def test_standard_input_is_shipped_and_the_status_is_the_jobs(mpiexec, text, pattern, status):
    result = mpiexec(2, "-m", "hayrake", "grep", "--mpi", pattern, input=text)
    assert result.stdout.splitlines() == [line for line in text.splitlines() if pattern.encode() in line]
    assert result.returncode == status


@pytest.mark.parametrize("theirs", [["aab"], ["bc"], None], ids=["the same", "another", "none"])
def test_whatever_saved_matcher_a_worker_has_under_that_name(text, theirs):
    Path("elsewhere").mkdir()
    Matcher(["aab"]).save("saved")
    if theirs:
        Matcher(theirs).save("elsewhere/saved")
    words = ["count", "--mpi", "--matcher=saved", "--piece-size=1000", Path("data/text").resolve()]
    rank = ["-n", "1", sys.executable, "-m", "hayrake", *words]
    job = [MPIEXEC, *rank, ":", "-wdir", Path("elsewhere").resolve(), *rank]
    assert subprocess.check_output(job, input=b"", timeout=120) == b"count\tpattern\n%d\taab\n" % text.count(b"aab")


def test_results_that_wait_with_their_senders(mpiexec):
    """With no memory to spare anywhere, each large result is fetched only in its turn."""
    Path("flood").write_bytes(b"a" * 300_000)
    script = "import hayrake.cli as c, hayrake.cluster.ranks as r, hayrake.jobs.crew as j\n"
    script += "r.MASTER_MEMORY, j.BACKLOG = 1, 1; c.main()"
    result = mpiexec(4, "-c", script, "find", "--mpi", "--piece-size=40K", "--fields=start", "-ea", "-eaa", "flood")
    assert result.stdout.split()[1:] == [b"%d" % (index // 2) for index in range(599_999)]


def test_thousands_of_pieces_among_many_threads(mpiexec, text):
    """Short waits for one another are where a hang would hide."""
    result = mpiexec(2, "-m", "hayrake", "count", "--mpi", "-j8", "--piece-size=2", "b", "data/text")
    assert result.stdout == b"count\tpattern\n%d\tb\n" % text.count(b"b")
