from hayrake.base.types cimport u32, u64

cdef enum:
    NO_KEY = -1
    LOOKAHEAD = 14336  # bytes to prefetch ahead: enough to keep memory busy while the sieve is in its later stages

ctypedef struct Hit:
    u32 start
    u32 key

ctypedef struct SortEntry:
    u64 digits
    u32 index

ctypedef struct SortRange:
    u32 first, stop
    u32 depth

ctypedef u32 Counts[256]
