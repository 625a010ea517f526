"""Run by each rank: a user's own MPI program."""

from pathlib import Path

import pytest
from mpi4py import MPI

from hayrake import Matcher, cluster
from hayrake.options import KINDS

world = MPI.COMM_WORLD
paths = [Path("data/text"), Path("data/text.gz"), Path("data/empty")]
own_message = world.isend("mine", (world.rank + 1) % world.size, tag=0)

for kind in KINDS:
    for options in ({"ignore_case": True}, {"max_edits": 1}):
        matcher = Matcher(["aa", "aab", "ké"], kind=kind, **options)
        ship = kind.startswith("leftmost")
        found = [
            call(matcher, paths, piece_size=999, ship=ship) for call in (cluster.find_all, cluster.count_by_pattern)
        ]
        counts = [sum(each) for each in zip(*map(matcher.count_by_pattern, paths), strict=True)]
        assert found == ([None, None] if world.rank else [list(map(matcher.find_all, paths)), counts])

half = world.Split(world.rank % 2)
matcher = Matcher(["aa", "b"][world.rank % 2 :])
assert cluster.count(matcher, ["data/text"], comm=half) == (None if half.rank else matcher.count(paths[0]))

matcher = Matcher(["aa"])
with pytest.raises(cluster.ClusterError if world.rank else OSError, match="missing: No such file"):
    cluster.count(matcher, [*paths, "missing"], piece_size=999)
with pytest.raises(cluster.ClusterError if world.rank else TypeError, match="put it in a list"):
    cluster.count(matcher, "data/text")
if world.size > 1:
    with pytest.raises(cluster.ClusterError, match="other patterns or options"):
        cluster.count(Matcher(["a", "b"][:: -1 if world.rank else 1]), paths)
    with pytest.raises(cluster.ClusterError, match=r"rank 1 on .*: every rank needs a Matcher"):
        cluster.count(None if world.rank == 1 else matcher, paths)
assert cluster.count(matcher, []) == (None if world.rank else 0)

assert world.recv(tag=0) == "mine"
own_message.wait()
