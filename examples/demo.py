"""The main job, through the command line: count thousands of names across the Python standard library's sources."""

import shlex
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from hayrake import Matcher

LIBRARY = Path(sysconfig.get_path("stdlib"))
SOURCES = ["-r", "--include=*.py", "--exclude-dir=site-packages", str(LIBRARY)]


def hayrake(*arguments: str, shown: int) -> None:
    print(f"\n$ hayrake {shlex.join(arguments)}")
    began = time.perf_counter()
    lines = subprocess.run(
        [sys.executable, "-m", "hayrake", *arguments], stdout=subprocess.PIPE, check=True
    ).stdout.splitlines()
    seconds = time.perf_counter() - began
    print(*(line.decode(errors="replace")[:150] for line in lines[:shown]), sep="\n")
    print(f"... {len(lines):,} lines in {seconds:.2f} s")


def main() -> None:
    lines = (line for path in LIBRARY.glob("*.py") for line in path.read_text(encoding="utf-8").splitlines())
    defined = (line.split()[1].partition("(")[0].rstrip(":") for line in lines if line.startswith(("def ", "class ")))
    names = sorted({name for name in defined if len(name) >= 8})
    print(f"The standard library defines {len(names):,} long names at the top level. Where are they used?\n")
    print(Matcher(names, whole_words=True).explain())
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt") as listing:
        print(*names, sep="\n", file=listing, flush=True)
        hayrake("count", "-w", "-f", listing.name, *SOURCES, shown=8)
        hayrake("find", "-w", "-f", listing.name, "--fields=file,line,pattern", *SOURCES, shown=5)
        hayrake("grep", "-nw", "-f", listing.name, *SOURCES, shown=5)


if __name__ == "__main__":
    main()
