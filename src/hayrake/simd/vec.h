/* Names for vector instructions. Each instruction set's header defines OCTETS and the operations that it has an
 * instruction for; portable.h spells out the rest. vec.pxd says what each one does. No search logic lives here. */
#pragma once
#include "hayrake/base/scalar.h"

#if defined(SIMD_AVX512)
#define OCTETS 64
#elif defined(SIMD_AVX2)
#define OCTETS 32
#else
#define OCTETS 16
#endif
#define WORDS (OCTETS / 4)
#define LONGS (OCTETS / 8)

typedef uint8_t octets __attribute__((vector_size(OCTETS)));
typedef uint32_t words __attribute__((vector_size(OCTETS)));
typedef uint64_t longs __attribute__((vector_size(OCTETS)));
typedef uint64_t quads __attribute__((vector_size(OCTETS)));

#if defined(SIMD_AVX512)
#include "avx512.h"
#elif defined(SIMD_AVX2)
#include "avx2.h"
#elif defined(SIMD_NEON)
#include "neon.h"
#endif
#include "portable.h"
