"""Standard error, and exit statuses."""

from __future__ import annotations

import os

FOUND, NOT_FOUND, ERROR = 0, 1, 2


class UsageError(ValueError):
    """The command was typed wrongly."""


def complain(message: str) -> None:
    try:  # noqa: SIM105, as contextlib is slow to import
        os.write(2, os.fsencode(f"hayrake: {message}\n"))
    except OSError:
        pass


def wants_colour(when: str, descriptor: int) -> bool:
    if when != "auto":
        return when == "always"
    return os.isatty(descriptor) and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
