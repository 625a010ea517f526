from hayrake.base.types cimport Bytes, Size, i64, u8, u32

cdef class Templates:
    cdef readonly Size count, longest, distance
    cdef readonly bint edits, dna, both_strands, unicode
    cdef bint prechecks
    cdef Size total, sketch_rows
    cdef Bytes values
    cdef Bytes masks
    cdef Bytes base_symbols
    cdef const u32 *characters
    cdef const i64 *bounds
    cdef list blocks

    cdef u8 *allocate(self, Size size) except NULL

cdef u8 symbol_of(u32 character) noexcept nogil
