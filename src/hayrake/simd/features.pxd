cdef extern from "hayrake/simd/features.h":
    bint has_avx2()
    bint has_avx512()
    bint has_neon()
