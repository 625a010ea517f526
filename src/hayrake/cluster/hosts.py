"""What each rank says of itself before the search, and how ranks on one host share its cores."""

from __future__ import annotations

import os
import zlib
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from hayrake.matcher import Matcher


class Seat(NamedTuple):
    host: str
    cores: frozenset[int]
    threads: int | None  # if the user chose
    fingerprint: int  # of what the matcher finds


def host_name() -> str:
    return os.uname().nodename


def seat_of(matcher: Matcher) -> Seat:
    if not isinstance(matcher, Matcher):
        raise TypeError(f"every rank needs a Matcher, not {type(matcher).__name__}")
    options = vars(matcher._options)
    chosen = options["threads"] or os.environ.get("HAYRAKE_THREADS")
    meaning = repr([value for name, value in options.items() if name not in ("threads", "algorithm")])
    patterns = matcher._patterns
    fingerprint = zlib.crc32(patterns.text, zlib.crc32(patterns.offsets, zlib.crc32(ascii(meaning).encode())))
    threads = matcher._scanner.threads if chosen else None
    return Seat(host_name(), frozenset(os.sched_getaffinity(0)), threads, fingerprint)


def share_cores(seats: list[Seat]) -> list[int]:
    """The threads of each rank. A core is divided among the ranks that may run on it, and what is over passes on."""
    users = Counter((seat.host, core) for seat in seats for core in seat.cores)
    spare: dict[tuple[str, frozenset[int]], Fraction] = {}
    threads = []
    for seat in seats:
        place = seat.host, seat.cores
        share = sum((Fraction(1, users[seat.host, core]) for core in seat.cores), spare.get(place, Fraction()))
        threads.append(seat.threads or max(int(share), 1))
        spare[place] = share - int(share)
    return threads
