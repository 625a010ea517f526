from hayrake.base.types cimport Bytes, Size, u8, u32

cdef int decode(Bytes text, Size available, u32 *character) noexcept nogil
cdef int decode_before(Bytes text, Size available, u32 *character) noexcept nogil
cdef int encode(u32 character, u8 *out) noexcept nogil
cdef Size finish_character(Bytes text, Size before, Size after) noexcept nogil
cdef int fold(u32 character) except -1 nogil
cdef int is_word(u32 character) except -1 nogil
cdef bint is_unspaced(u32 character) noexcept nogil
