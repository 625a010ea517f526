from hayrake.base.types cimport Bytes, Size, i64

cdef class Source:
    cdef Bytes data
    cdef readonly Size length
    cdef public Size start, stop
    cdef public i64 origin
    cdef int width
    cdef int file
    cdef const i64 *bounds
    cdef Size rows
    cdef readonly object owner
    cdef object row_owner
    cdef Py_buffer view

cpdef Source in_memory(object haystack)
cpdef Source in_file(int descriptor, Size size)
cpdef Source in_rows(object data, object offsets)
cdef Size row_at(const i64 *bounds, Size rows, Size row, Size unit) noexcept nogil
