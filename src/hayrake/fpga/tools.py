"""Runs the outside tools: Yosys and nextpnr from their YoWASP packages, and Icarus Verilog."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory


class ToolError(RuntimeError):
    """An outside tool is missing, or it failed."""


@contextmanager
def workspace() -> Iterator[Path]:
    """A scratch directory. The tools see only our own file names in it, so no user's path is read as a command."""
    with TemporaryDirectory(prefix="hayrake-fpga-") as directory:
        yield Path(directory)


def yosys(directory: Path, *commands: str) -> None:
    _run_yowasp("yosys", ["-q", "-p", "; ".join(commands)], directory)


def nextpnr_ecp5(directory: Path, *arguments: str) -> None:
    _run_yowasp("nextpnr_ecp5", ["-q", *arguments], directory)


def iverilog(directory: Path, *arguments: str) -> None:
    program = shutil.which("iverilog")
    if program is None:
        raise ToolError("writing VHDL needs Icarus Verilog, but iverilog is not on the PATH")
    _run("iverilog", [program, *arguments], directory)


def _run_yowasp(tool: str, arguments: list[str], directory: Path) -> None:
    if find_spec(f"yowasp_{tool}") is None:
        raise ToolError(f"the package yowasp_{tool} is missing: install hayrake with its 'fpga' extra")
    # Through this interpreter, as its scripts need not be on the PATH.
    launcher = f"import sys, yowasp_{tool} as tool; sys.exit(tool.run_{tool}(sys.argv[1:]))"
    _run(tool, [sys.executable, "-c", launcher, *arguments], directory)


def _run(tool: str, command: list[str], directory: Path) -> None:
    finished = subprocess.run(command, cwd=directory, capture_output=True, text=True, errors="replace", check=False)
    if finished.returncode:
        last_lines = "\n".join((finished.stdout + finished.stderr).splitlines()[-10:])
        raise ToolError(f"{tool} failed with status {finished.returncode}:\n{last_lines}")
