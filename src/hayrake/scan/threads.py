"""Loads OpenMP on terms that suit a library, and keeps it working across `fork`."""

import os

# By default an idle OpenMP thread spins for milliseconds, which stalls everything when another process needs its core.
# The runtime reads this once, as it loads.
if os.environ.keys().isdisjoint({"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"}):
    os.environ["GOMP_SPINCOUNT"] = "1000"
    try:
        from hayrake.scan.team import Team, dismiss_threads
    finally:
        os.environ.pop("GOMP_SPINCOUNT", None)
else:
    from hayrake.scan.team import Team, dismiss_threads

# A child would wait for ever for threads that it does not have.
os.register_at_fork(before=dismiss_threads)

__all__ = ["Team"]
