# build: per instruction set
"""Runs an `Automaton` through a stretch of text, many moves at a time.

Each move waits for the one before it, and so leaves the processor idle. So the stretch is cut into streams, which move
in step. A stream has to guess the state that it starts in, but an automaton soon forgets where it began: putting the
guess right afterwards seldom takes more than a few moves.
"""

from __future__ import annotations

import cython
import cython.cimports.hayrake.simd.vec as v
from cython import cfunc, exceptval, inline, nogil, pointer
from cython.cimports.hayrake.base.types import Bytes, Size, highest_bit, prefetch, u8, u32, u64
from cython.cimports.hayrake.engines.automaton import Automaton
from cython.cimports.hayrake.engines.records import FEW, MANY, STREAM_SIZE, StreamStates, Trace
from cython.cimports.hayrake.simd.text import list_set_bits
from cython.cimports.libc.string import memset


@cfunc
@inline
@nogil
@exceptval(check=False)
def move(automaton: Automaton, state: u32, byte: u8) -> u32:
    letter: u32 = automaton.classes[byte]
    return automaton.rows[(state & -2) + letter] if state < automaton.first_sparse else automaton.step(state, letter)


@cfunc
@inline
@nogil
@exceptval(check=False)
def run_few(
    automaton: Automaton, text: Bytes, size: Size, guess: u32, states: pointer[u32], all_dense: cython.bint
) -> cython.bint:
    """Write the state at each position of FEW consecutive streams of `size` bytes. Give up before a sparse one."""
    rows, classes = automaton.rows, automaton.classes
    current = cython.declare(StreamStates)
    for stream in range(FEW):
        current[stream] = guess
    # While the streams' states, ORed together, stay below this power of two, all of them are dense.
    shallow: Size = cython.cast(Size, 1) << highest_bit(automaton.first_sparse)
    merged: Size = guess
    at: Size = size
    while at and (all_dense or merged < shallow):
        at -= 1
        prefetch(text + (at - size) * FEW)  # the text that comes next, as the processor cannot follow so many streams
        for stream in range(FEW):
            state: Size = rows[(current[stream] & -2) + cython.cast(Size, classes[text[stream * size + at]])]
            states[stream * size + at] = current[stream] = state
            merged |= state
    return not at


@cfunc
@inline
@nogil
@exceptval(check=False)
def run_many(automaton: Automaton, text: Bytes, size: Size, guess: u32, states: pointer[u32]) -> cython.void:
    """The same for MANY streams and any states. Such tables outgrow the cache, so each stream fetches ahead."""
    first: Size = (MANY - FEW) * size
    while run_few(automaton, text + first, size, guess, states + first, False):
        if not first:
            return
        first -= FEW * size
    rows, classes, first_sparse = automaton.rows, automaton.classes, automaton.first_sparse
    sparse_nodes = cython.cast(pointer[u64], automaton.nodes) - first_sparse
    current = cython.declare(StreamStates)
    for stream in range(MANY):
        current[stream] = guess
    for at in range(size - 1, -1, -1):
        prefetch(text + (at - size) * MANY)
        for stream in range(MANY):
            state: u32 = move(automaton, current[stream], text[stream * size + at])
            states[stream * size + at] = current[stream] = state
            cell: cython.p_void = rows + (state & -2) + classes[text[stream * size + max(at - 1, 0)]]
            node: cython.p_void = sparse_nodes + state
            prefetch(cell if state < first_sparse else node)


def stream_count(automaton: Automaton) -> Size:
    return MANY if automaton.sparse else FEW


def run(automaton: Automaton, text: Bytes, size: Size, state: u32, states: pointer[u32]) -> u32:
    """Go from `state` at `text + size` back to `text`, writing every state on the way. Return the last."""
    states[size] = state
    streams = stream_count(automaton)
    each: Size = size // streams if size >= 8 * streams else 0
    for at in range(size - 1, each * streams - 1, -1):
        states[at] = state = move(automaton, state, text[at])
    # On periodic text the present state is the best guess. A sparse one could cost each stream many failures.
    guess: u32 = state if state < automaton.first_sparse else 0
    # A constant size lets the compiler make a tighter loop.
    if automaton.sparse and each == STREAM_SIZE:
        run_many(automaton, text, STREAM_SIZE, guess, states)
    elif automaton.sparse:
        run_many(automaton, text, each, guess, states)
    elif each == STREAM_SIZE:
        run_few(automaton, text, STREAM_SIZE, guess, states, True)
    else:
        run_few(automaton, text, each, guess, states, True)
    for stream in range(streams - 1 if each else -1, -1, -1):
        for at in range((stream + 1) * each - 1, stream * each - 1, -1):
            state = move(automaton, state, text[at])
            if state == states[at]:
                break
            states[at] = state
        state = states[stream * each]
    return state


def mark_odd_states(trace: pointer[Trace], size: Size) -> Size:
    """List in `trace.marked` the positions whose state has a key. Return how many."""
    for at in range((size + 63) & -64):
        trace.flags[at] = trace.states[at] & 1
    return mark_flags(trace, size)


def mark_flags(trace: pointer[Trace], size: Size) -> Size:
    """List in `trace.marked` which of the first `size` flags are set. Return how many."""
    memset(trace.flags + size, 0, 64)
    for word in range((size + 63) // 64):
        mask: u64 = 0
        for part in range(64 // v.OCTETS):
            mask |= v.o_nonzero(v.o_load(trace.flags + 64 * word + part * v.OCTETS)) << part * v.OCTETS
        trace.masks[word] = mask
    return list_set_bits(trace.masks, (size + 63) // 64, trace.marked)


def entry_state(automaton: Automaton, text: Bytes, size: Size, trace: pointer[Trace]) -> u32:
    """The state at `text`, from the `size` bytes that follow it."""
    state: u32 = 0
    while size > 0:
        part: Size = min(size, stream_count(automaton) * STREAM_SIZE)
        size -= part
        state = run(automaton, text + size, part, state, trace.states)
    return state
