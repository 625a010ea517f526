from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, i64
from hayrake.scan.folding cimport Folder
from hayrake.scan.layout cimport Span
from hayrake.scan.source cimport Source

cdef class ChunkRule:
    cdef readonly Size behind, ahead, before, after
    cdef readonly bint unicode
    cdef Folder folder

cdef class Chunk:
    cdef ChunkRule rule
    cdef Bytes text
    cdef Size lead, starts, length
    cdef Size row_start, row_end
    cdef Size first
    cdef bint encoded, indexed
    cdef const i64 *bounds
    cdef Size rows, row
    cdef Block copy, shrinks, index

    cdef int load(self, Source source, Size start, Size stop) except -1 nogil
    cdef Size align(self, Source source, Size cut) noexcept nogil
    cdef int prepare(self, Source source, Size start, Size stop, bint by_row) except -1 nogil
    cdef Size append(self, Source source, Size start, Size stop, bint by_row) except -1 nogil
    cdef void find_row(self, Size unit) noexcept nogil
    cdef void enter_row(self, Size position) noexcept nogil
    cdef Size lost_before(self, Size position, bint folded) noexcept nogil
    cdef Size unit_at(self, Size position) noexcept nogil
    cdef void restore(self, Span *spans, Size count, i64 origin) noexcept nogil
