# The sieve's tables. They are saved as they stand, so they hold offsets and never pointers, and a struct that is
# copied into them has no padding.
from hayrake.base.types cimport i64, u8, u16, u32, u64

cdef enum:
    BLOCK = 16384  # starts that go through the stages together, so that the text stays in the first-level cache
    BLOCK_WORDS = 296  # 64-bit masks for a block and its margins
    BATCH = 512  # positions that probe a filter or walk the trie together
    HANDFUL = 16  # positions that are too few to gain by going together
    CHOICE_BITS = 10  # of a hash, to choose two bits of a cell
    MOST_STRIDE = 16  # eight samples must fit in two vectors
    MOST_HEADS = 8
    MOST_BANDS = 12
    MOST_SPREAD = 63  # how far apart the windows of one band may begin in their keys

cdef enum:
    ROOT = 1  # slot 0 of the trie means "no node"
    # Where `width` leaves it free, bit `b & 63 | HINTS` of a node's bytes says that a child may begin with byte `b`.
    # That spares most walks their last step, the one that fails.
    HINTS = 32
    UNCHECKED = 1 << 30  # flags the key of a node that can be reached without comparing all of it

cdef enum:  # kinds of head
    COMPARE
    BUCKETS
    REGISTERS
    SAMPLES

ctypedef struct Filter:
    i64 cells  # offset in the table "filters"
    u64 low, high  # multipliers for the first and second eight bytes, which drop those past the gram
    i64 shift

ctypedef struct Head:
    int kind
    int size  # bytes compared, tables probed, or the stride of the samples
    float cost  # nanoseconds per byte of text when nothing survives
    Filter filter  # SAMPLES only

ctypedef struct Band:
    u32 count, shortest
    u32 window  # bytes that the vector heads look at: 8 or fewer
    u32 base, spread  # windows begin `base` to `base + spread` bytes into their keys
    u32 back  # the sampled grams begin this far before the window
    i64 offsets  # offset in "filters" of the table that says where, if `spread` is not zero
    Filter filter
    int head_count
    Head heads[MOST_HEADS]
    u8 places[8]  # the window's positions, most selective first, and round again if it is short
    u8 values[8]  # COMPARE: the byte at each of them
    i64 buckets  # BUCKETS: offset in "filters" of a table of 128 bytes for each of them
    i64 registers  # REGISTERS: offset of twelve Bloom filters of 1,024 bits

ctypedef struct Node:
    u64 bytes  # what the text must hold to enter the node
    u32 children  # the first slot of their hash table, or 0
    u8 width  # how many of `bytes` count
    u8 advance  # how far the text moves on; more than `width` skips bytes, which are compared at the end
    u8 multiplier
    u8 shift  # the top bit says that a key ends here

ctypedef struct Branch:
    u64 bytes
    u32 first, stop  # its keys, as a range of the sorted order
    u32 next  # another branch that hashed to the same slot, plus one

ctypedef struct Subtree:
    u32 slot, first, stop, depth
    bint skipped

ctypedef u64 BlockMasks[BLOCK_WORDS]

ctypedef struct Scratch:
    u32 hashes[BATCH + 16]
    u32 cells[BATCH + 16]
    i64 lookahead  # see Workspace
    BlockMasks marks
    BlockMasks masks
    u16 positions[64 * BLOCK_WORDS]
    u16 survivors[64 * BLOCK_WORDS]
    u16 live[BATCH + 64]  # the walkers that are still going
    u16 spare[BATCH + 64]
    u32 slots[BATCH + 16]  # the next node of each walker; odd sizes keep the arrays out of each other's cache sets
    u32 cursors[BATCH + 16]
    u32 deepest[BATCH + 16]

ctypedef struct Record:
    int choice
    i64 size, probes  # the text that it has seen since the last choice, and the positions that it let through
    float estimates[MOST_HEADS]  # what each head of a band has cost lately

ctypedef struct Race:
    float sieve, automaton  # seconds per byte, lately

ctypedef struct Experience:  # what one thread has learnt of the text
    Race race
    Record records[MOST_BANDS]

ctypedef struct Shape:
    int gram, stride  # of the samples
    float cost

ctypedef float ByteWeights[256]
