"""The help, the version and shell completion, and the commands that argparse reads: `bench` and `fpga`."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from typing import Any

from hayrake import __version__
from hayrake.cli.commands import COMMANDS
from hayrake.cli.parsing import Flag

SUMMARIES = {
    "grep": "print the lines that match, as grep -F does",
    "find": "print a row for each match",
    "count": "count the matches of each pattern",
    "replace": "replace the matches",
    "compile": "save a matcher, to skip building it next time",
    "bench": "compare algorithms, threads and ranks on your own data",
    "fpga": "generate, simulate and measure search circuits",
    "completion": "print a completion script for a shell",
}
EXAMPLES = {
    "": [
        "grep -n -f indicators.txt server.log.gz",
        "find -r -f iocs.csv --pattern-column ioc --label-column threat --fields file,line,label logs/",
        "count -iw -f names.txt book.txt",
        "find --help",
    ],
    "grep": [
        "grep -rn -f indicators.txt /var/log",
        "grep -xv -f seen.txt all.txt",
        "grep -C2 --max-edits 1 colour *.md",
    ],
    "find": [
        "find -r -f iocs.csv --pattern-column ioc --label-column threat --fields file,line,label,text logs/",
        "find --dna --both-strands --max-mismatches 3 -f guides.fa --format bed genome.fa.gz",
        "find -r --hex -f signatures.tsv --pattern-column hex --label-column name samples/",
    ],
    "count": ["count -iw -f names.txt book.txt", "count -r --matcher indicators.hay --format jsonl logs/"],
    "replace": [
        "replace -f secrets.txt --with '[removed]' < raw.log > clean.log",
        "replace -rw --in-place -f renames.csv --pattern-column old --label-column new src/",
    ],
    "compile": ["compile -i -f indicators.txt -o indicators.hay", "grep --matcher indicators.hay server.log"],
    "completion": ["completion bash > ~/.local/share/bash-completion/completions/hayrake"],
}
STATUS = "The exit status is 0 for a match, 1 for none and 2 for an error."


def epilog(command: str) -> str:
    examples = "".join(f"\n  hayrake {example}" for example in EXAMPLES.get(command, []))
    return examples and f"examples:{examples}" + (f"\n\n{STATUS}" if command not in ("compile", "completion") else "")


def add_flags(parser: Any, flags: list[Flag]) -> None:
    """Give argparse some of the shared flags. `Settings.of` reads the arguments that come back."""
    for flag in flags:
        listed = f". One of: {', '.join(flag.choices)}" if flag.choices else ""
        action = parser.add_argument(
            *flag.spellings,
            action=ApplyFlag,
            const=flag,
            dest=flag.name,
            metavar=flag.metavar or None,
            choices=flag.choices or None,
            nargs=0 if not flag.metavar else None if flag.value is None else "?",
            help=flag.help + listed,
        )
        if flag.metavar in ("FILE", "LIST", "SAVED"):
            complete_with_files(action)


class ApplyFlag(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, namespace: Any, values: Any, spelling: Any = None) -> None:
        self.const.apply(namespace, spelling, values if isinstance(values, str) else None)


def complete_with_files(action: Any) -> None:
    import shtab

    action.complete = shtab.FILE


def describe(parser: argparse.ArgumentParser, command: str) -> None:
    """Give the parser a command's flags, for help and completion."""
    inputs = "" if command == "compile" else " [FILE ...]"
    parser.usage = f"%(prog)s [OPTION ...] (PATTERN | -e TEXT | -f LIST | --matcher SAVED){inputs}"
    if inputs:
        files = parser.add_argument("FILE", nargs="*", help="a file, a directory with -r, or - for standard input")
        complete_with_files(files)
    for title, flags in COMMANDS[command].groups.items():
        add_flags(parser.add_argument_group(title), flags)


def run_other(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hayrake",
        description="Find every occurrence of one to ten million literal patterns.",
        epilog=epilog(""),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("-V", "--version", action="version", version=f"hayrake {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    parsers = {
        command: subparsers.add_parser(
            command,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            epilog=epilog(command),
            add_help=command not in COMMANDS,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        for command, summary in SUMMARIES.items()
    }
    parsers["completion"].add_argument("shell", choices=("bash", "zsh", "tcsh"))
    for command in SUMMARIES if words[:1] == ["completion"] else words[:1]:
        if command in COMMANDS:
            describe(parsers[command], command)
        elif command in ("bench", "fpga"):
            import_module(f"hayrake.cli.{command}").configure(parsers[command])
    if words and words[0] in COMMANDS:
        parsers[words[0]].print_help()
        return 0
    arguments = parser.parse_args(words)
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return 2
    if arguments.command == "completion":
        import shtab

        print(shtab.complete(parser, arguments.shell))
        return 0
    return import_module(f"hayrake.cli.{arguments.command}").run(arguments)
