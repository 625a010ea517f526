"""Runs the suites: the modules of this package that have a `tables()`."""

import argparse
import re
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Table

ROOT = Path(__file__).parent.parent
SUITES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef tables(" in path.read_text())


def record(table: Table) -> None:
    if table.name == "count":
        from benchmarks.chart import draw

        draw(table, ROOT / "docs" / "speed.svg")
    place = re.compile(rf"(<!-- table: {re.escape(table.name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        page.write_text(place.sub(lambda found: f"{found[1]}{table}\n{found[2]}", page.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time hayrake beside its peers.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)} (default: engine)")
    parser.add_argument("--record", action="store_true", help="write the tables into the docs")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    for suite in arguments.suites or ["engine"]:
        for table in import_module(f"benchmarks.{suite}").tables():
            print(f"\n{table.name}\n\n{table}\n", flush=True)
            if arguments.record:
                record(table)


if __name__ == "__main__":
    main()
