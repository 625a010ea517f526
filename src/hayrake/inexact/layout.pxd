from hayrake.base.types cimport u8, u16, u32, u64

cdef enum:
    MOST_PIECE_ERRORS = 3
    MOST_REACH = 24  # the rows and errors of a piece in the lanes, which is how far neighbouring lanes overlap
    MOST_SEED_ROWS = 32
    # Steps of a few nanoseconds each between looks for Ctrl-C. How many a chunk takes depends on the text.
    QUIET_WORK = 10000000
    GROUP = 4  # vectors that advance together, to hide each other's latency

ctypedef struct Piece:  # the part of a template that a filter looks for
    u32 template
    u32 offset
    u8 rows, errors

ctypedef u16 RowClasses[24]

ctypedef struct Probe:
    Piece piece
    RowClasses classes

ctypedef struct Owner:  # of a seed
    u32 template
    u32 offset

ctypedef struct Record:  # two sort keys
    u64 major, minor

ctypedef struct Ending:  # a place where some substring within the distance ends
    u32 at
    u32 best  # the least distance of those substrings
    u32 floor  # the first start that overlaps no closer match
    u32 start  # of the longest one at the distance in hand, or `at` if there is none

ctypedef double Chances[256]
ctypedef double ByErrors[4]
ctypedef u8 Seed[40]
ctypedef u64 Lanes[32]
ctypedef u64 Column[2]
