from hayrake.base.types cimport i64

cdef class MappedFile:
    cdef object name, is_intact
    cdef int descriptor
    cdef i64 size, modified

    cdef int verify(self) except -1

cdef int check(MappedFile file) except -1
