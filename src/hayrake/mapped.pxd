from hayrake.base.types cimport i64

cdef class MappedFile:
    cdef object name, is_intact
    cdef int descriptor
    cdef i64 size, modified

    cdef int check(self) except -1
