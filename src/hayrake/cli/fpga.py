"""`hayrake fpga generate|simulate|report`: a thin layer on `hayrake.fpga`."""

from __future__ import annotations

import argparse
import os
import sys

from hayrake.base.strings import encoded
from hayrake.cli.commands import MATCHING, PATTERNS
from hayrake.cli.find import chosen_fields
from hayrake.cli.manual import add_flags
from hayrake.cli.parsing import Settings
from hayrake.cli.recipe import Recipe
from hayrake.cli.session import Session, pattern_files, refuse_to_overwrite
from hayrake.cli.table import TablePrinter
from hayrake.jobs.decoding import Contents, Decoding, open_input

ACTIONS = {
    "generate": "write a core as Verilog or VHDL, and the image of any patterns",
    "simulate": "run a core clock by clock, and print what 'hayrake find' prints",
    "report": "synthesise, place and route a core, and print its size and speed",
}
# The circuits compare bytes, so they have no other options.
PATTERN_FLAGS = [
    flag for flag in PATTERNS + MATCHING if flag.name == "wildcard" or (flag in PATTERNS and flag.name != "matcher")
]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "examples:\n  hayrake fpga generate --core stream --width 32 -e needle -o core.v"
        "\n  hayrake fpga simulate --core sieve -f words.txt book.txt\n  hayrake fpga report --core bus"
    )
    subparsers = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    actions = {name: subparsers.add_parser(name, help=job, description=job) for name, job in ACTIONS.items()}
    for action in actions.values():
        action.add_argument("--core", required=True, choices=("bus", "stream", "sieve"))
        action.add_argument("--width", type=int, metavar="NUM", help="bytes a clock")
        add_flags(action, PATTERN_FLAGS)
    actions["generate"].add_argument("-o", "--output", required=True, metavar="FILE", help="ends in .v or .vhd")
    actions["simulate"].add_argument("--vcd", metavar="FILE", help="save a waveform of the ports")
    actions["simulate"].add_argument("--format", choices=("tsv", "jsonl", "bed"), default="tsv")
    actions["simulate"].add_argument("words", nargs="*", metavar="[PATTERN] FILE", help="by default standard input")
    actions["report"].add_argument("--part", choices=("ecp5", "virtex5"), default="ecp5")


def run(arguments: argparse.Namespace) -> int:
    from hayrake import fpga

    settings = Settings.of(arguments, getattr(arguments, "words", []))
    recipe = Recipe(settings).without_empty() if settings.sources or settings.action == "simulate" else None
    patterns = [] if recipe is None else list(map(encoded, recipe.strings))
    wildcard = None if settings.wildcard is None else os.fsencode(settings.wildcard)
    core = fpga.make_core(settings.core, width=settings.width, patterns=patterns)
    if output := settings.output or settings.vcd:
        refuse_to_overwrite(output, settings.operands + pattern_files(settings))
    if settings.action == "report":
        print(fpga.report(core, settings.part))
        return 0
    if settings.action == "generate" or recipe is None:
        for written in fpga.generate(core, settings.output, patterns, wildcard=wildcard):
            print(f"wrote {written}", file=sys.stderr)
        return 0

    session = Session(settings)
    if session.several:
        raise ValueError("a simulation takes one file")
    [path] = session.paths
    name = session.label if path is None else os.fsdecode(path)
    with open_input(path) as file:
        text = b"".join(Contents(file, name, Decoding()).blocks)
    result = fpga.simulate(core, patterns, text, wildcard=wildcard, vcd=settings.vcd)
    printer = TablePrinter(recipe.build(), chosen_fields(settings, recipe), settings.format, session.write, print)
    printer.print_rows(os.fsencode(name), result.matches)
    summary = f"{result.scanned:,} bytes in {result.cycles:,} cycles: {result.bytes_per_clock:.2f} bytes a clock"
    print(summary + ("" if result.candidates is None else f", {result.candidates:,} candidates"), file=sys.stderr)
    return session.status(bool(result.matches), False)
