from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size
from hayrake.scan.layout cimport Span

cdef class Matches:
    cdef Size count
    cdef Block start_column, end_column, pattern_column, distance_column, strand_column, row_column

    cdef int append(self, const Span *spans, Size count) except -1 nogil
    cdef object tuple_at(self, Size index)
    cdef object match_at(self, Size index)

cdef Matches new_matches(bint distances, bint strands)
