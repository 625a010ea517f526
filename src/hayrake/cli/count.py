"""`hayrake count`: how often each pattern occurs."""

from __future__ import annotations

from hayrake.cli.recipe import Recipe
from hayrake.cli.session import Session
from hayrake.cli.table import TablePrinter
from hayrake.jobs.job import Task
from hayrake.jobs.occurrences import counting_searcher
from hayrake.jobs.receiver import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.cli.parsing import Settings


def run(settings: Settings) -> int:
    recipe = Recipe(settings).without_empty()
    with Session(settings) as session:
        matcher = session.build(recipe)
        counter = Counter(matcher, session.complain)
        status = session.search(matcher, Task(session.decoding(matcher, "rows"), counting_searcher), counter)
        fields = ["count", "pattern"] + ([] if recipe.labels is None else ["label"])
        printer = TablePrinter(matcher, fields, settings.format or "tsv", session.write, session.complain)
        printer.print_counts(counter.counts)
        return status
