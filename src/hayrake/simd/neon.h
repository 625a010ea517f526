/* NEON: every 64-bit Arm. */
#include <arm_neon.h>
#define HAS_LOOKUP16 1

#define o_lookup16(t, i) ((octets)vqtbl1q_u8(vld1q_u8(t), (uint8x16_t)(i)))
#define o_top_bits o_top_bits
static inline uint64_t o_top_bits(octets a) {
    uint8x16_t bits = vandq_u8(vcltzq_s8((int8x16_t)a), vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
    bits = vpaddq_u8(bits, bits);
    bits = vpaddq_u8(bits, bits);
    return vgetq_lane_u16(vreinterpretq_u16_u8(vpaddq_u8(bits, bits)), 0);
}
#define w_bit(n) (w_splat(1) << ((n) & 31))
#define w_equal(a, b) vaddvq_u32((uint32x4_t)((words)((a) == (b)) & (words){1, 2, 4, 8}))
