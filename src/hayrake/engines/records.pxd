# The structs and sizes of the classical algorithms.
from hayrake.base.types cimport Bytes, Size, i32, u8, u16, u32, u64

cdef enum:
    FEW = 16  # streams that keep the processor busy while the moves are in its cache
    MANY = 64  # and while they are not
    # Not a power of two, or the streams would all compete for the same cache sets.
    STREAM_SIZE = 496
    STRETCH = MANY * STREAM_SIZE  # the most text that is run at once

ctypedef u32 StreamStates[MANY]

# What an automaton leaves behind in one stretch of text.
ctypedef struct Trace:
    u32 states[STRETCH + 64]
    u8 flags[STRETCH + 64]
    u64 masks[(STRETCH >> 6) + 33]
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

# A step in Head-Body's body. After it come its labels, side by side, and then its targets (u32): first the one for when
# no label matches, and then one for each label.
ctypedef struct Branch:
    u64 firsts, lasts  # a bit for the first byte of each label, and for the last
    u32 keep, repeat  # a mask for a label's bytes, and the factor that repeats them to fill a word
    u32 depth  # how far into a key the labels lie
    u8 shift  # a label has 1 << shift bytes
    u8 wide  # 255 if it has no labels, but a target for each byte
    u16 targets  # how many words into the branch the first label's target is

# The sorted keys from `first` to `stop`, which agree up to `depth` and await a target, to be written at `slot`.
ctypedef struct Subtree:
    u32 first, stop
    u32 depth
    u32 slot

# The longest key so far at each start whose bit is set.
ctypedef struct Board:
    u64 *bits
    u32 *keys

ctypedef struct Key:
    Bytes text
    Size length
    Size offset  # of its text among the dictionary's, and so of its part of any table with an entry for each byte
    u32 id
