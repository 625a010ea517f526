/* AVX-512 with BW, VBMI and VBMI2: Ice Lake, Zen 4 and later. */
#include <immintrin.h>
#define HAS_LOOKUP16 1
#define HAS_LOOKUP128 1
#define HAS_COMPRESS 1
#define RAW(v) ((__m512i)(v))
#define LOAD(p) _mm512_loadu_si512(p)

/* The empty statement stops the compiler from loading the same bytes again for each use. */
static inline __m512i load_once(const void *p) { __m512i a = LOAD(p); __asm__("" : "+v"(a)); return a; }
#define o_load(p) ((octets)load_once(p))
/* Eight loads that each straddle two cache lines run at a third of the speed of two loads and eight funnel shifts. */
#define o_load_at(p, j) ((octets)_mm512_shrdv_epi64(load_once(p), load_once((p) + 8), _mm512_set1_epi64(8 * (j))))
#define o_nonzero(a) ((uint64_t)_mm512_test_epi8_mask(RAW(a), RAW(a)))
#define o_equal(a, b) ((uint64_t)_mm512_cmpeq_epi8_mask(RAW(a), RAW(b)))
#define o_top_bits(a) ((uint64_t)_mm512_movepi8_mask(RAW(a)))
#define o_lookup16(t, i) ((octets)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((__m128i *)(t))), RAW(i)))
#define o_lookup64(t, i) ((octets)_mm512_permutexvar_epi8(RAW(i), LOAD(t)))
#define o_lookup128(t, i) ((octets)_mm512_permutex2var_epi8(LOAD(t), RAW(i), LOAD((t) + 64)))
#define o_compress(mask, a) ((octets)_mm512_maskz_compress_epi8(mask, RAW(a)))
#define o_store_wide(out, a, half, base) \
    _mm512_storeu_si512(out, _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(RAW(a), half)), _mm512_set1_epi16(base)))
#define w_load8(p) ((words)_mm512_cvtepu8_epi32(_mm_loadu_si128((__m128i *)(p))))
#define w_load16(p) ((words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((__m256i *)(p))))
#define w_bit(n) ((words)_mm512_rolv_epi32(_mm512_set1_epi32(1), RAW(n)))
#define w_equal(a, b) ((uint32_t)_mm512_cmpeq_epi32_mask(RAW(a), RAW(b)))
#define w_high_halves(a, b) \
    ((words)_mm512_permutex2var_epi32(RAW(a), RAW(((words){1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31})), RAW(b)))
#define o_compress_pairs(mask, a) ((octets)_mm512_maskz_compress_epi16(mask, RAW(a)))
#define l_nonzero(a) ((uint64_t)_mm512_test_epi64_mask(RAW(a), RAW(a)))
