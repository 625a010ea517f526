from hayrake.base.types cimport Bytes, Size, u32, u64
from hayrake.inexact.layout cimport Sketch

cdef class KmerTable:
    cdef Size length, size, shift, sketched_errors, spread
    cdef u64 mask, factor
    cdef Bytes present
    cdef u32 *starts
    cdef u32 *entries
    cdef Sketch *sketches
