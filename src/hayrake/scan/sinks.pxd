from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64
from hayrake.scan.finder cimport Finder
from hayrake.scan.layout cimport Span
from hayrake.scan.matches cimport Matches

cdef class Sink:
    cdef readonly int want
    cdef bint selects, undecided
    cdef readonly i64 total
    cdef public i64 limit
    cdef i64 barrier
    cdef Span candidate

    cdef int accept(self, Span *spans, Size count, i64 frontier) except -1 nogil
    cdef Size select_leftmost(self, Span *spans, Size count) noexcept nogil
    cdef Size select_earliest(self, Span *spans, Size count) noexcept nogil
    cdef int take(self, const Span *spans, Size count) except? -1 nogil

cdef class Collector(Sink):
    cdef Matches matches, nothing

    cdef int take(self, const Span *spans, Size count) except? -1 nogil
    cpdef Matches drain(self)

cdef class Tally(Sink):
    cdef Block counts

cpdef int want_of(str kind) except -1
cdef Sink open_sink(Sink sink, int want)
cdef Collector open_collector(Collector sink, int want, Finder finder)
