/* AVX2: Haswell, Zen and later. */
#include <immintrin.h>
#define HAS_LOOKUP16 1
#define RAW(v) ((__m256i)(v))

#define o_top_bits(a) ((uint64_t)(uint32_t)_mm256_movemask_epi8(RAW(a)))
#define o_lookup16(t, i) ((octets)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((__m128i *)(t))), RAW(i)))
#define w_load8(p) ((words)_mm256_cvtepu8_epi32(_mm_loadl_epi64((__m128i *)(p))))
#define w_load16(p) ((words)_mm256_cvtepu16_epi32(_mm_loadu_si128((__m128i *)(p))))
#define w_bit(n) (w_splat(1) << ((n) & 31))
#define w_equal(a, b) ((uint32_t)_mm256_movemask_ps((__m256)((a) == (b))))
#define l_nonzero(a) ((uint64_t)_mm256_movemask_pd((__m256d)((a) != 0)))
