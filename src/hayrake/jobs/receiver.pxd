from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, i64
from hayrake.jobs.layout cimport Entry
from hayrake.scan.layout cimport Span
from hayrake.scan.sinks cimport Sink

cdef Span *spans_of(const Entry *entry) noexcept nogil
cdef Bytes text_of(const Entry *entry) noexcept nogil

cdef class Receiver(Sink):
    cdef readonly i64 inputs, failures
    cdef readonly bint input_done, finished
    cdef object complain
    cdef bint opened
    cdef Block name
    cdef i64 lines

    cdef int dispatch(self, const Entry *entry) except -1 nogil
    cdef int close_input(self) except -1 nogil
    cdef int begin_input(self) except? -1 nogil
    cdef int end_input(self) except? -1 nogil
    cdef int handle(self, const Entry *entry) except? -1 nogil
