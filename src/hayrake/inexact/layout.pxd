from hayrake.base.types cimport Bytes, Size, u8, u16, u32, u64

cdef enum:
    MOST_PIECE_ERRORS = 3
    MOST_REACH = 24  # the rows and errors of a piece in the lanes, which is how far neighbouring lanes overlap
    MOST_SEED_ROWS = 32
    # Steps of a few nanoseconds each between looks for Ctrl-C. How many a chunk takes depends on the text.
    QUIET_WORK = 10000000
    GROUP = 4  # vectors that advance together, to hide each other's latency
    KMER_BLOCK = 4096  # positions that are looked up together
    CANDIDATE_STEP = 8  # copied at a time, which is all that most k-mers have
    MOST_CANDIDATES = 512  # that wait to be compared with their sketches
    SKETCH_BASES = 28  # what one unaligned load is sure to hold
    MOST_SKETCHED_EDITS = 6
    SKETCH_BIAS = 64  # more bases than a sketch may lie before its piece

ctypedef struct Piece:  # the part of a template that a filter looks for
    u32 template
    u32 offset
    u8 rows, errors

ctypedef u16 RowClasses[MOST_REACH]

ctypedef struct Probe:
    Piece piece
    RowClasses classes

ctypedef struct Owner:  # of a seed
    u32 template
    u32 offset

ctypedef struct Sketch:  # some rows of a template near a piece, at two bits each
    u64 rows  # the top byte is how far past the piece's start to load the text from, plus SKETCH_BIAS
    u64 known  # the low bit of each row that allows only one base

ctypedef struct KmerWork:  # on one block
    Bytes packed
    Size origin
    u16 neighbours[(KMER_BLOCK >> 1) + 32]
    u64 marks[(KMER_BLOCK >> 6) + 33]
    u16 positions[KMER_BLOCK + 128]
    u64 ranges[KMER_BLOCK + 16]  # of each position's entries: the first, and in the high half the end
    u32 pieces[MOST_CANDIDATES + 64]
    u32 places[MOST_CANDIDATES + 32]
    u64 bases[MOST_CANDIDATES + 32]
    u64 rows[MOST_CANDIDATES + 32]
    u64 known[MOST_CANDIDATES + 32]

ctypedef struct Record:  # two sort keys
    u64 major, minor

ctypedef struct Ending:  # a place where some substring within the distance ends
    u32 at
    u32 best  # the least distance of those substrings
    u32 floor  # the first start that overlaps no closer match
    u32 start  # of the longest one at the distance in hand, or `at` if there is none

ctypedef double Chances[256]
ctypedef double ByErrors[4]
ctypedef u8 Seed[MOST_SEED_ROWS]
ctypedef u64 Lanes[32]
ctypedef u64 Column[2]
