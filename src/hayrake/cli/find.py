"""`hayrake find`: a row for each match."""

from __future__ import annotations

from hayrake.cli.console import UsageError
from hayrake.cli.recipe import Recipe
from hayrake.cli.session import Session
from hayrake.cli.table import FIELDS, TablePrinter
from hayrake.jobs.job import Task
from hayrake.jobs.occurrences import CandidateSearcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hayrake.cli.parsing import Settings

BED_FIELDS = ["record", "start", "end", "label", "distance", "strand"]


def chosen_fields(settings: Settings, recipe: Recipe) -> list[str]:
    options = recipe.options
    if settings.format == "bed":
        if settings.fields is not None:
            raise UsageError(f"--format bed has its own fields: {','.join(BED_FIELDS)}")
        return BED_FIELDS
    if settings.fields is None:
        applies = {"file": True, "record": options.dna, "start": True, "end": True, "pattern": True}
        applies |= {"label": recipe.labels is not None, "distance": bool(options.max_mismatches or options.max_edits)}
        return [field for field, shown in (applies | {"strand": options.both_strands}).items() if shown]
    fields = [field.strip().lower() for field in settings.fields.split(",")]
    known = [field for field in FIELDS if field != "count"]
    for field in fields:
        if field not in known:
            raise UsageError(f"there is no field {field!r}: choose from {','.join(known)}")
        if fields.count(field) > 1:
            raise UsageError(f"--fields names {field!r} twice")
        if options.dna and field in ("line", "text"):
            raise UsageError(f"--dna searches records, which have no field {field!r}: use record and match")
    return fields


def run(settings: Settings) -> int:
    recipe = Recipe(settings).without_empty()
    fields = chosen_fields(settings, recipe)
    with Session(settings) as session:
        matcher = session.build(recipe)
        printer = TablePrinter(matcher, fields, settings.format or "tsv", session.write, session.complain)
        return session.search(matcher, Task(session.decoding(matcher, "rows"), CandidateSearcher, fields), printer)
