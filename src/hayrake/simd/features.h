/* Names for the CPU's feature tests. They match the compiler flags in setup.py. */
#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
#else
#define HAS(feature) 0
#endif
#define has_avx2() (HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))
#define has_avx512() (has_avx2() && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") && HAS("avx512vbmi") && HAS("avx512vbmi2"))
#if defined(__aarch64__) && defined(__linux__)
#define has_neon() 1
#else
#define has_neon() 0
#endif
