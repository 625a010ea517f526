from hayrake.base.types cimport Bytes, Size, u8
from hayrake.engines.dictionary cimport Dictionary

cdef Size ANY_KEY

cdef class Prospects:
    cdef Dictionary dictionary
    cdef u8 *reaches
    cdef int shift

    cdef Size skip(self, Bytes text, Size start, Size length) noexcept nogil
    cdef bint in_doubt(self, Bytes text, Size length, bint at_end, bint at_dot, Size rival) noexcept nogil
    cdef bint begins_key(self, Bytes text, Size length, bint equal, bint longer, Size rival) noexcept nogil
    cdef Size rank(self, Bytes text, Size length) noexcept nogil
