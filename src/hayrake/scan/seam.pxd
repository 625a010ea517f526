from hayrake.base.types cimport Size, i64
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.source cimport Source

cdef class Seam:
    cdef Scanner scanner
    cdef bint prompt
    cdef Size before, after, start
    cdef object held
    cdef i64 origin

    cpdef list add(self, object piece)
    cdef list split(self, object piece)
    cdef int hold(self, Source whole) except -1
    cdef Size complete(self, Source source) noexcept
    cpdef Source finish(self)
