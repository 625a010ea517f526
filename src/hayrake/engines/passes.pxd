from hayrake.base.types cimport Bytes, Size, u32
from hayrake.engines.engine cimport Engine
from hayrake.engines.records cimport Board, Key

cdef class Passes(Engine):
    cdef Size passes
    cdef list blocks

    cdef void *allocate(self, Size size) except NULL
    cdef Key key_at(self, Size rank) noexcept nogil
    cdef Size length_sought(self, Size number) noexcept nogil
    cdef void search(self, Size number, Bytes text, Size starts, Board *board) noexcept nogil

cdef void post(Board *board, Size start, u32 key) noexcept nogil
