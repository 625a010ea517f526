# The vector operations. A module that uses them starts with the line `# build: per instruction set`.
from hayrake.base.types cimport Bytes, u8, u16, u32, u64

cdef extern from "hayrake/simd/vec.h" nogil:
    # Cython is told that these are integers, so that + - * & | ^ ~ << >> pass through to C and work on every lane.
    ctypedef unsigned long long octets  # OCTETS lanes of 8 bits
    ctypedef unsigned long long words  # WORDS lanes of 32 bits
    ctypedef unsigned long long quads  # WORDS / 2 lanes of 64 bits
    ctypedef unsigned long long longs  # LONGS lanes of 64 bits
    enum: OCTETS, WORDS, LONGS
    # Whether an operation is one instruction. Where it is not, it still works, slowly.
    enum: HAS_LOOKUP16, HAS_LOOKUP128, HAS_COMPRESS

    octets o_load(const void *p)
    octets o_load_at(Bytes p, int j)  # o_load(p + j) for j below 8, sharing the work between the values of j
    void o_store(void *p, octets a)
    void o_store_wide(u16 *out, octets a, int half, u16 base)  # base plus each lane of half 0 or 1, in 16 bits
    octets o_splat(u8 x)
    octets o_iota()  # 0, 1, 2, ...
    u8 o_lane(octets a, int k)
    octets o_from_words(words a)  # the same bits
    octets o_same(octets a, octets b)  # all ones in the lanes where it holds
    octets o_below(octets a, octets b)
    u64 o_equal(octets a, octets b)  # one bit for each lane
    u64 o_nonzero(octets a)
    u64 o_top_bits(octets a)
    octets o_lookup16(Bytes table, octets index)  # every index must be below 16
    octets o_lookup64(Bytes table, octets index)  # uses the low 6 bits of each index
    octets o_lookup128(Bytes table, octets index)  # uses the low 7 bits
    octets o_compress(u64 mask, octets a)  # the chosen lanes, moved to the front
    octets o_compress_pairs(u32 mask, octets a)  # the same for lanes of 16 bits

    words w_load(const void *p)
    words w_load8(const void *p)  # widens WORDS values of 8 bits
    words w_load16(const void *p)
    void w_store(void *p, words a)
    words w_splat(u32 x)
    words w_bit(words n)  # 1 << n % 32
    u32 w_equal(words a, words b)  # one bit for each lane
    words w_high_halves(quads a, quads b)  # the top 32 bits of each lane of a, and then of b
    quads q_from_octets(octets a)  # the same bits
    u32 w_lane(words a, int k)
    words w_below(words a, words b)  # all ones in the lanes where it holds

    void store_eight_plus(u16 *out, const void *p, u16 base)  # base plus each of eight 16-bit numbers

    longs l_load(const void *p)
    longs l_splat(u64 x)
    u64 l_nonzero(longs a)  # one bit for each lane
    octets o_from_longs(longs a)  # the same bits

ctypedef longs sixteen_longs[16]
ctypedef octets twelve_octets[12]
