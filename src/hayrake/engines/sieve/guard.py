"""`Guard`: hands the text on which the sieve does badly to an Aho-Corasick automaton, so that no input is quadratic.

The automaton is costly to build and seldom needed. So it is built only once the sieve's excess work would have paid
for it, which at most doubles the cost of hindsight. From then on, each chunk goes to whichever has been faster.
"""

from __future__ import annotations

import os
from _thread import LockType, allocate_lock

import cython
from cython import pointer
from cython.cimports.hayrake.base.system import now
from cython.cimports.hayrake.base.types import Bytes, Size
from cython.cimports.hayrake.engines.dictionary import Dictionary
from cython.cimports.hayrake.engines.engine import Workspace
from cython.cimports.hayrake.engines.layout import Hit
from cython.cimports.hayrake.engines.sieve.layout import Race

# Work is counted in steps of the trie.
STEP_TIME = cython.declare(cython.float, 2e-9)
BUILD_STEPS_PER_BYTE = cython.declare(Size, 30)
LIGHT_STEPS = cython.declare(cython.float, 0.25)  # for each start: at this rate no automaton can keep up
MOST_STEPS_PER_START = cython.declare(Size, 4)
# The share of the time that goes to trying the slower of the two again, in case the text has changed.
CURIOSITY = cython.declare(cython.float, 0.01)


@cython.final
@cython.cclass
class Guard:
    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        size: Size = dictionary.patterns.text.size
        self.credit = 20_000 + BUILD_STEPS_PER_BYTE * size
        # An automaton that fits in the cache beats even a mildly busy sieve. A large one is slow, and takes memory.
        self.fair_steps = LIGHT_STEPS if size < 20_000 else 1
        self.allowance: Size = 64 + dictionary.longest // 16  # enough for any one start
        self.locks: dict[int, LockType] = {}

    def budget(self, race: pointer[Race], starts: Size) -> Size:
        """The steps that the sieve may take on these starts, or a negative number if it should not try."""
        if self.automaton is None:
            return max(self.credit, 0) + MOST_STEPS_PER_START * starts
        return -1 if race.automaton < race.sieve else MOST_STEPS_PER_START * starts + self.allowance

    def charge(self, race: pointer[Race], starts: Size, steps: Size, began: cython.double) -> cython.int:
        """Note the work that the sieve has done since `began`, which is zero while there is nothing to race."""
        excess: Size = steps - cython.cast(Size, (LIGHT_STEPS if began else self.fair_steps) * starts) - self.allowance
        if excess <= 0:
            race.sieve = 0
            return 0
        race.sieve = STEP_TIME * min(steps / cython.cast(cython.float, starts), 4 * MOST_STEPS_PER_START)
        if began:  # the steps leave out the heads' work, and the clock may count time that another thread had
            race.sieve = max(race.sieve, min((now() - began) / starts, 4 * race.sieve))
        race.automaton -= CURIOSITY * race.sieve
        if self.automaton is None:
            self.credit -= excess  # threads that race here only put off the build
            if self.credit < 0:
                with cython.gil:
                    self.build()
        return 0

    def build(self) -> cython.int:
        from hayrake.engines.aho_corasick import AhoCorasick

        # A lock for each process, since one that was held at a fork is never released in the child.
        with self.locks.setdefault(os.getpid(), allocate_lock()):
            if self.automaton is None:
                self.automaton = AhoCorasick(Dictionary(self.dictionary.patterns, self.dictionary.tables.copy()))
        return 0

    def scan(
        self, race: pointer[Race], text: Bytes, starts: Size, length: Size, hits: pointer[Hit], workspace: Workspace
    ) -> Size:
        if self.automaton is None:
            with cython.gil:
                self.build()
        began = now()
        found = self.automaton.scan(text, starts, length, hits, workspace)
        # A reading can be far too high, if the thread lost its core.
        race.automaton = min((now() - began) / starts, 1.5 * max(race.automaton, 0.5 * STEP_TIME))
        race.sieve -= CURIOSITY * race.automaton
        return found

    def memory(self) -> Size:
        if self.automaton is None:
            return 0
        tables = self.automaton.dictionary.tables
        return sum([len(tables[name]) for name in tables if name not in self.dictionary.tables])
