"""What only a real process shows: pipes, terminals, signals and start-up."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
from pathlib import Path
from subprocess import PIPE

import pytest

import hayrake as package
from hayrake.cli.commands import COMMANDS


def next_output(file):
    assert select.select([file], [], [], 30)[0], "nothing came"
    return os.read(file.fileno(), 1000)


@pytest.mark.parametrize(
    ("words", "first", "second"),
    [
        ("grep -n", b"2:a pin\n", b"3:pin\n"),
        ("find --format=jsonl --fields=start --kind=earliest-end", b'{"start":6}\n', b'{"start":10}\n'),
        ("replace --with=X", b"hay\na X\n", b"X\n"),
    ],
)
def test_each_hit_is_printed_as_it_arrives(command, words, first, second):
    with subprocess.Popen([*command, *words.split(), "pin"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        for text, expected in ((b"hay\na pin\n", first), (b"pin\n", second)):
            process.stdin.write(text)
            assert next_output(process.stdout) == expected


@pytest.mark.parametrize("flag", ["-q", "-m1", "-l"])
def test_it_stops_without_waiting_for_the_end(command, flag):
    with subprocess.Popen([*command, "grep", flag, "pin"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        process.stdin.write(b"pin\n")
        assert process.wait(30) == 0


def test_a_closed_pipe_ends_it_quietly(command):
    Path("text").write_bytes(b"pin\n" * 2_000_000)
    with subprocess.Popen([*command, "grep", "-nj2", "pin", "text"], stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline() == b"1:pin\n"
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (141, b"")


def test_an_interrupt_ends_it_quietly_and_leaves_no_output(command):
    with subprocess.Popen([*command, "find", "pin", "-o", "out"], stdin=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(b"pin\n" * 1_000_000)  # more than a pipe holds, so the search has begun
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, b"")
    assert os.listdir() == []


@pytest.mark.parametrize("operand", ["log", "-r"])
def test_the_file_being_written_is_not_read(command, operand):
    Path("hay").write_text("hay\n")
    Path("log").write_text("pin\n")
    with open("log", "a") as log:
        result = subprocess.run([*command, "grep", "pin", operand], stdout=log, stderr=PIPE)
    assert (result.returncode, result.stderr) == (2, b"hayrake: log: input file is also the output\n")


@pytest.mark.parametrize("pieces", [[], ["--piece-size=5"]])
@pytest.mark.parametrize(
    ("start", "flags", "printed", "rest"),
    [(0, "-nm1", b"2:pin\n", b"rest\npin\n"), (0, "-n", b"2:pin\n4:pin\n", b""), (8, "-n", b"2:pin\n", b"")],
)
def test_standard_input_is_shared_with_other_readers(command, pieces, start, flags, printed, rest):
    Path("text").write_text("hay\npin\nrest\npin\n")
    with open("text", "rb", buffering=0) as text:
        text.seek(start)
        assert subprocess.check_output([*command, "grep", flags, *pieces, "pin"], stdin=text) == printed
        assert text.read() == rest


def on_terminal(words, stream, **environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    streams = {"stdout": PIPE, "stderr": PIPE, stream: theirs}
    subprocess.run(words, env=os.environ | {"TERM": "xterm"} | environment, **streams)
    os.write(theirs, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)
    return shown.removesuffix(b"end")


def test_colour_on_a_terminal(command):
    Path("text").write_text("a pin\n")
    words = [*command, "grep", "pin", "text"]
    assert on_terminal(words, "stdout") == b"a \33[01;31m\33[Kpin\33[m\33[K\r\n"
    assert on_terminal(words, "stdout", GREP_COLORS="mt=4") == b"a \33[4m\33[Kpin\33[m\33[K\r\n"
    assert on_terminal(words, "stdout", NO_COLOR="1") == b"a pin\r\n"


def test_a_progress_bar_only_on_a_terminal_and_for_a_long_job(command):
    Path("text").write_text("a pin\n")
    long_job = "import sys, hayrake.cli.progress as p; p.DELAY = -1; sys.exit(sys.modules['hayrake.cli'].main())"
    words = [sys.executable, "-c", long_job, "count", "pin", "text"]
    assert b"100%" in on_terminal(words, "stderr")
    assert on_terminal([*words, "--no-progress"], "stderr") == b""
    assert subprocess.run(words, capture_output=True).stderr == b""
    assert on_terminal([*command, "count", "pin", "text"], "stderr") == b""


@pytest.mark.parametrize("name", ["grep", "find", "count", "replace --with=x"])
def test_a_plain_search_imports_nothing_heavy(name):
    Path("text").write_text("pin\n")
    script = f"import sys; sys.path[:0] = {sys.path!r}; from hayrake.cli import main; "
    script += "main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-S", "-c", script, *name.split(), "pin", "text"]
    loaded = subprocess.check_output(words, text=True).split()
    assert "hayrake.cli.session" in loaded
    assert not {"argparse", "collections", "enum", "re", "threading", "typing", "xopen"} & set(loaded)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_every_flag_and_examples(hayrake, name):
    result = hayrake(name, "--help")
    assert result.status == 0
    assert f"examples:\n  hayrake {name}" in result.out.decode()
    assert all(spelling in result.out.decode() for flag in COMMANDS[name].flags for spelling in flag.spellings)


def test_version_and_no_command(hayrake):
    assert hayrake("--version") == hayrake("grep", "-V") == (0, f"hayrake {package.__version__}\n".encode(), "")
    assert hayrake().status == hayrake("search").status == 2


def test_bash_completes_flags_and_their_values(hayrake):
    Path("completion").write_bytes(hayrake("completion", "bash").out)
    script = """source completion; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _shtab_hayrake; echo "${COMPREPLY[@]}" """

    def complete(*words):
        return subprocess.check_output(["bash", "-c", script, "-", "hayrake", *words], text=True).split()

    assert complete("find", "--both") == ["--both-strands"]
    assert complete("find", "--kind", "left") == ["leftmost-longest", "leftmost-first"]
