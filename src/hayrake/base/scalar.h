/* Names for scalar instructions that every CPU has. */
#pragma once
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || __SIZEOF_POINTER__ != 8
#error "hayrake needs a 64-bit little-endian CPU"
#endif

static inline uint32_t load32(const void *p) { uint32_t x; memcpy(&x, p, 4); return x; }
static inline uint64_t load64(const void *p) { uint64_t x; memcpy(&x, p, 8); return x; }
static inline void store32(void *p, uint32_t x) { memcpy(p, &x, 4); }
static inline void store64(void *p, uint64_t x) { memcpy(p, &x, 8); }
#define swap_bytes __builtin_bswap64
#define lowest_bit __builtin_ctzll
#define highest_bit(x) (63 - __builtin_clzll(x))
#define bit_count __builtin_popcountll
#define prefetch __builtin_prefetch
