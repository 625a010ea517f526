"""`hayrake grep` beside the real `grep -F`, on seeded random flags and files."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

GREP = shutil.which("grep")
pytestmark = pytest.mark.skipif(
    not GREP or b"GNU grep" not in subprocess.run([GREP, "-V"], capture_output=True).stdout, reason="needs GNU grep"
)
CASES = int(os.environ.get("HAYRAKE_EXAMPLES", "100"))
WORDS = ["a", "ab", "abc", "b", "Ab", "BC", "c_", "é", "É", "aé", "-x", "日本", "x.y", "1"]
SWITCHES = [
    "-i",
    "-w",
    "-x",
    "-v",
    "-c",
    "-o",
    "-n",
    "-b",
    "-l",
    "-L",
    "-H",
    "-h",
    "-q",
    "-s",
    "-a",
    "-I",
    "-Z",
    "-F",
    "--color=always",
    "--line-buffered",
]
RARE = ["-x", "-c", "-l", "-L", "-q"]


def random_text(rng, terminator, oddity):
    lines = [
        "".join(rng.choice(WORDS) + rng.choice(["", " ", " ", ",", "-"]) for _ in range(rng.randrange(4)))
        .strip()
        .encode()
        for _ in range(rng.choice([0, 1, 5, 30]))
    ]
    for index in rng.sample(range(len(lines)), min(len(lines), 2) if oddity else 0):
        lines[index] += oddity + rng.choice(WORDS).encode()
    return terminator.join(lines) + rng.choice([b"", terminator])


def random_flags(rng):
    flags = [flag for flag in SWITCHES if rng.random() < (0.07 if flag in RARE else 0.2)]
    flags += [f"{flag}{rng.randrange(4)}" for flag in ("-m", "-A", "-B", "-C", "-") if rng.random() < 0.12]
    flags += ["-z"] * (rng.random() < 0.1) + ["--label=pipe"] * (rng.random() < 0.2)
    rng.shuffle(flags)
    return flags


def compare(hayrake, words, stdin=b"", ours=()):
    environment = {"LC_ALL": "C.UTF-8"}
    theirs = subprocess.run(["grep", "-F", *words], executable=GREP, input=stdin, capture_output=True, env=environment)
    result = hayrake("grep", *ours, *words, stdin=stdin)
    assert (result.out, result.status) == (theirs.stdout, theirs.returncode), words
    messages = result.err.replace("hayrake: ", "grep: ")
    assert sorted(messages.splitlines()) == sorted(theirs.stderr.decode().splitlines()), words


@pytest.mark.parametrize("seed", range(10))
def test_random_flags(hayrake, seed):
    rng = random.Random(seed)
    for _ in range(CASES):
        flags = random_flags(rng)
        patterns = rng.sample(WORDS, rng.choice([1, 1, 2, 5])) + [""] * (rng.random() < 0.08)
        if "-w" in flags and {"-o", "--color=always"} & set(flags):  # see the table of differences in the docs
            flags = [flag for flag in flags if flag != "-x"]
            patterns = [word.lstrip("-") for word in patterns]
        # GNU grep loses its place in the context after a line that it withholds, and takes invalid bytes for letters.
        copes = not any(flag[1] in "ABCw0123" for flag in flags)
        oddities = [b"", b"", b"", b"\r", b"\n" if "-z" in flags else b"\0", b" \xff " if copes else b""]
        texts = [random_text(rng, b"\0" if "-z" in flags else b"\n", rng.choice(oddities)) for _ in range(3)]
        Path("one").write_bytes(texts[0])
        Path("two").write_bytes(texts[1])
        inputs = rng.choice([[], ["one"], ["one"], ["one", "two"], ["one", "-", "two"], ["one", "missing", "two"]])
        ours = rng.choice([[], [f"--piece-size={rng.randrange(1, 60)}", f"-j{rng.randrange(1, 4)}"]])
        compare(
            hayrake, [*flags, *(f"-e{word}" if word else "--regexp=" for word in patterns), *inputs], texts[2], ours
        )


@pytest.fixture
def tree():
    for path in ["a.log", ".hidden", "b.txt", "sub/c.log", "sub/deep/d.txt", "skip/e.log", "x[1].log"]:
        Path("top", path).parent.mkdir(parents=True, exist_ok=True)
        Path("top", path).write_text(f"needle in {path}\nhay\n")
    Path("top/empty").touch()
    Path("top/link.log").symlink_to("a.log")
    Path("top/sub/up").symlink_to("..")
    Path("top/broken").symlink_to("nowhere")


@pytest.mark.parametrize(
    "line",
    [
        "-r needle",
        "-r needle .",
        "-rc needle top/",
        "-rL needle top//",
        "-R needle top",
        "-Rs needle top",
        "-r needle top/a.log",
        "-r needle top/link.log top/sub",
        "-rh needle top",
        "-c needle top top/a.log",
        "-L needle top",
        "-r --include=*.log needle top",
        "-r --exclude=*.log --include=a* needle top",
        "-r --include=*.log --exclude=[^ab]* needle top",
        r"-r --include=x\[1\].log needle top",
        "-r --exclude-dir=skip --exclude-dir=de*/ needle top",
        "-r --exclude-dir=sub needle top/sub top/skip",
        "--exclude=sub/*.log needle top/sub/c.log top/a.log",
        "--recursive --line-num --with-f --after=1 --colour=never needle top",
        "-rnA1 --group-separator=== needle top",
        "-rn1 --no-group-separator needle top",
        "-r12n needle top",
        "-ie NEEDLE -- top/a.log",
        "-e -x -e --in -e hay top/a.log",
        "-- -x top/a.log",
        "needle top/a.log -c",
        "-q needle missing top/a.log",
        "-q needle top/a.log missing",
        "-m-1 needle top/a.log",
        "-c -f /dev/null top/a.log",
        "-v -f /dev/null top/a.log",
        "-L -f /dev/null top/a.log",
        "-i --no-ignore-case NEEDLE top/a.log",
        "--binary-files=text --byte-offset --only-matching in top/a.log",
    ],
)
def test_trees_and_spellings(hayrake, tree, line):
    compare(hayrake, line.split())


def test_a_pattern_of_several_lines(hayrake):
    compare(hayrake, ["-n", "one\ntwo"], b"one\nthree\ntwo\n")


@pytest.mark.parametrize("flags", ["-n", "-v", "-c", "-vc", "-nC3", "-ob", "-nB5000", "-m20000 -A2", "-iw"])
def test_a_file_of_many_windows(hayrake, flags):
    rng = random.Random(1)
    lines = [" ".join(rng.choices(WORDS + ["hay"] * 30, k=rng.randrange(12))) for _ in range(90_000)]
    lines[40_000] = "hay " * 400_000 + "abc"
    Path("big").write_text("\n".join(lines))
    compare(hayrake, [*flags.split(), "-e", "abc", "-e", "É", "big"], ours=["-j3"])


def test_a_nul_near_the_start_makes_the_whole_file_binary(hayrake):
    Path("file").write_bytes(b"needle\n" + b"hay\n" * 20_000 + b"\0")
    compare(hayrake, ["needle", "file"], ours=["--piece-size=1000"])


def test_lines_well_before_a_late_nul_are_printed(hayrake):
    Path("file").write_bytes(b"needle 1\n" + b"hay\n" * 900_000 + b"\0\n" + b"hay\n" * 900_000 + b"needle 2\n")
    compare(hayrake, ["needle", "file"])
