from hayrake.base.types cimport Size, u8

cdef class Block:
    cdef u8 *data
    cdef readonly Size size
    cdef Size capacity
    cdef object lender

    cdef int reserve(self, Size capacity) except -1 nogil
    cdef u8 *extend(self, Size size) except NULL nogil
    cdef int append(self, const void *data, Size size) except -1 nogil
    cdef void release(self) noexcept nogil

cpdef Block zeros(Size size)
cpdef Block borrow(object buffer)
