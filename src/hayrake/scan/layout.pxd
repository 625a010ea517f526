from hayrake.base.types cimport i32, i64, u8, u16

cdef enum:  # what a sink wants from each start
    EVERY  # all its occurrences, in order
    LONGEST  # one winner
    FIRST
    SHORTEST
    COUNT  # just how many occurrences there are

ctypedef struct Span:
    i64 start, end
    i32 pattern
    u16 distance
    u16 reverse  # 1 on the strand "-"

ctypedef struct Shrink:
    i64 position  # in folded text, just after a character that folding made shorter
    i64 lost  # bytes lost up to there

ctypedef u8 ByteTable[256]
ctypedef u16 PairTable[2048]
