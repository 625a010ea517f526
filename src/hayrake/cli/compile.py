"""`hayrake compile`: saves a matcher."""

from __future__ import annotations

from hayrake.cli.console import UsageError
from hayrake.cli.parsing import Settings
from hayrake.cli.recipe import Recipe
from hayrake.cli.session import pattern_files, refuse_to_overwrite


def run(settings: Settings) -> int:
    if settings.output is None:
        raise UsageError("name the file to save the matcher in, with -o")
    recipe = Recipe(settings).without_empty()
    if settings.operands:
        raise UsageError(f"compile searches no file, so {settings.operands[0]!r} is one word too many; a list needs -f")
    refuse_to_overwrite(settings.output, pattern_files(settings))
    recipe.build().save(settings.output)
    return 0
