"""The comparison of `engine`, on workloads of other shapes."""

from collections.abc import Iterator

from benchmarks.engine import compare
from benchmarks.measure import Table
from benchmarks.workloads import SHAPES


def tables() -> Iterator[Table]:
    yield next(compare(list(SHAPES), "shapes"))
