/* Every operation in plain C with the compiler's vector types, unless an instruction set has already named it. */
#define EACH(type, count, value) ({ type result_; for (int k = 0; k < (count); k++) result_[k] = (value); result_; })

#ifndef HAS_LOOKUP16
#define HAS_LOOKUP16 0
#endif
#ifndef HAS_LOOKUP128
#define HAS_LOOKUP128 0
#endif
#ifndef HAS_COMPRESS
#define HAS_COMPRESS 0
#endif

static inline void o_store(void *p, octets a) { memcpy(p, &a, OCTETS); }
#define o_splat(x) ((octets){0} + (uint8_t)(x))
#define o_iota() EACH(octets, OCTETS, k)
#define o_lane(a, k) ((a)[k])
#define o_same(a, b) ((octets)((a) == (b)))
#define o_below(a, b) ((octets)((a) < (b)))
#define o_from_words(a) ((octets)(a))

#define w_load(p) ((words)o_load(p))
#define w_store(p, a) o_store(p, (octets)(a))
#define q_from_octets(a) ((quads)(a))
#define w_splat(x) ((words){0} + (uint32_t)(x))
#define w_lane(a, k) ((a)[k])
#define w_below(a, b) ((words)((a) < (b)))

typedef uint16_t eight_shorts __attribute__((vector_size(16), aligned(1)));
#define store_eight_plus(out, p, base) (*(eight_shorts *)(out) = *(const eight_shorts *)(p) + (uint16_t)(base))

#define l_load(p) ((longs)o_load(p))
#define l_splat(x) ((longs){0} + (uint64_t)(x))
#define o_from_longs(a) ((octets)(a))

#ifndef o_load
static inline octets o_load(const void *p) { octets a; memcpy(&a, p, OCTETS); return a; }
#endif
#ifndef o_load_at
#define o_load_at(p, j) o_load((p) + (j))
#endif
#ifndef o_top_bits
static inline uint64_t o_top_bits(octets a) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    halves h = (halves)(a & 0x80);
    return h[0] * 0x0002040810204081 >> 56 | h[1] * 0x0002040810204081 >> 56 << 8;
}
#endif
#ifndef o_equal
#define o_equal(a, b) o_top_bits(o_same(a, b))
#define o_nonzero(a) (o_equal(a, o_splat(0)) ^ (~0ull >> (64 - OCTETS)))
#endif
#ifndef l_nonzero
static inline uint64_t l_nonzero(longs a) {
    uint64_t bits = 0;
    for (int k = 0; k < LONGS; k++) bits |= (uint64_t)(a[k] != 0) << k;
    return bits;
}
#endif
#ifndef o_lookup16
static inline octets o_lookup16(const uint8_t *t, octets i) { return EACH(octets, OCTETS, t[i[k]]); }
#endif
#if !HAS_LOOKUP128
static inline octets o_lookup64(const uint8_t *t, octets i) { return EACH(octets, OCTETS, t[i[k] & 63]); }
static inline octets o_lookup128(const uint8_t *t, octets i) { return EACH(octets, OCTETS, t[i[k] & 127]); }
#endif
#if !HAS_COMPRESS
static inline octets o_compress(uint64_t mask, octets a) {
    octets kept = {0};
    for (int k = 0; mask; mask &= mask - 1) kept[k++] = a[lowest_bit(mask)];
    return kept;
}
static inline octets o_compress_pairs(uint32_t mask, octets a) {
    uint64_t doubled = 0;
    for (; mask; mask &= mask - 1) doubled |= 3ull << 2 * lowest_bit(mask);
    return o_compress(doubled, a);
}
static inline void o_store_wide(uint16_t *out, octets a, int half, uint16_t base) {
    for (int k = 0; k < OCTETS / 2; k++) out[k] = a[half * OCTETS / 2 + k] + base;
}
#endif
#ifndef w_high_halves
static inline words w_high_halves(quads a, quads b) { return EACH(words, WORDS, (2 * k < WORDS ? a : b)[k % (WORDS / 2)] >> 32); }
#endif
#ifndef w_bit
/* Not every processor can shift each lane by its own count. So convert the float -2^n, whose sign and exponent are 383 + n. */
typedef float floats __attribute__((vector_size(OCTETS)));
typedef int32_t signed_words __attribute__((vector_size(OCTETS)));
#define w_bit(n) (-(words)__builtin_convertvector((floats)((((n) & 31) + 383) << 23), signed_words))
#endif
#ifndef w_equal
static inline uint32_t w_equal(words a, words b) {
    longs bits = (longs)((words)(a == b) & (words){1, 2, 4, 8});
    uint64_t both = bits[0] | bits[1];
    return both | both >> 32;
}
#endif
#ifndef w_load8
static inline words w_load8(const void *p) { return EACH(words, WORDS, ((const uint8_t *)p)[k]); }
static inline words w_load16(const void *p) { return EACH(words, WORDS, ((const uint16_t *)p)[k]); }
#endif
