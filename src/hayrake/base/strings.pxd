from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, i64

cdef class Strings:
    cdef readonly Block text, offsets
    cdef readonly bint unicode
    cdef readonly Size count, shortest, longest
    cdef Bytes data
    cdef const i64 *bounds

cpdef bytes encoded(object text)
cpdef Strings pack(object items, str role, Size most=*, Size most_bytes=*)
