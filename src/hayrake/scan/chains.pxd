from hayrake.base.types cimport i32, u32

cdef class Chains:
    cdef const i32 *next
    cdef const u32 *occurrences
    cdef const i32 *first
    cdef const i32 *shortest
