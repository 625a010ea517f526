# The structs and sizes of the classical algorithms.
from hayrake.base.types cimport Bytes, i32, u8, u16, u32, u64

cdef enum:
    STREAMS = 16
    # Not a power of two, or the streams would all compete for the same cache sets.
    STREAM_SIZE = 496
    STRETCH = STREAMS * STREAM_SIZE

ctypedef u32 StreamStates[STREAMS]

# What an automaton leaves behind in one stretch of text.
ctypedef struct Trace:
    u32 states[STRETCH + 64]
    u8 flags[STRETCH + 64]
    u64 masks[(STRETCH >> 6) + 1]
    u16 bases[(STRETCH >> 6) + 1]
    u16 marked[STRETCH + 128]

# A state of the Aho-Corasick automaton. Its children are consecutive, and sorted by letter.
ctypedef struct Node:
    u32 first_child  # as a state
    u32 failure
    i32 key
    u16 children
    u8 letter, first_letter

# A key on its way into the trie.
ctypedef struct Growing:
    Bytes text
    u32 length, shared
    u32 node
    i32 key
