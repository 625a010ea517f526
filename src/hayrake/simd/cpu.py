"""Which instruction sets this CPU has."""

from cython.cimports.hayrake.simd.features import has_avx2, has_avx512, has_neon


def supported() -> list[str]:
    """The names that HAYRAKE_SIMD accepts here, slowest first."""
    present = {"portable": True, "neon": has_neon(), "avx2": has_avx2(), "avx512": has_avx512()}
    return [name for name in present if present[name]]
