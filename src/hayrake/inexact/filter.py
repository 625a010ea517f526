"""`Filter`: finds pieces of templates, which is much cheaper than finding the templates.

If a match has at most k errors and the template is cut into pieces that allow e1, e2, ... errors, where the sum of
each e + 1 is more than k, then some piece is within its allowance.
"""

from __future__ import annotations

import cython
from cython.cimports.hayrake.base.types import Size
from cython.cimports.hayrake.inexact.checker import Checker


@cython.cclass
class Filter:
    """Immutable, and shared by all threads. This base class has no pieces."""

    def run(self, checker: Checker, first: Size, stop: Size) -> cython.int:
        """Have the checker consider each piece that lies from `first` to `stop`. Return True as soon as it does."""
        return False

    def describe(self) -> list[str]:
        return []

    def memory(self) -> int:
        return 0
