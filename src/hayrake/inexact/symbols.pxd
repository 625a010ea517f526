from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u32
from hayrake.inexact.templates cimport Templates
from hayrake.scan.chunk cimport Chunk
from hayrake.scan.words cimport WordTest

cdef class Symbols:
    cdef Templates templates
    cdef WordTest words
    cdef Chunk chunk
    cdef Bytes text
    cdef Bytes data
    cdef const u32 *places
    cdef Size size, row_start, row_end
    cdef Block copy, place_memory

    cdef int load(self, Chunk chunk) except -1 nogil
    cdef int decode_rows(self) except -1 nogil
    cdef Size place(self, Size index) noexcept nogil
    cdef Size index_at(self, Size place) noexcept nogil
    cdef u32 character(self, Size index) noexcept nogil
    cdef Size end_of_row(self, Size place, Size *start) noexcept nogil
    cdef void enter_row(self, Size index) noexcept nogil
    cdef int is_edge(self, Size index, bint opening) except -1 nogil
