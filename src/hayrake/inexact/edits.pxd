from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, u32
from hayrake.inexact.layout cimport Ending
from hayrake.inexact.symbols cimport Symbols
from hayrake.inexact.templates cimport Templates

cdef class Aligner:
    cdef Templates templates
    cdef Symbols symbols
    cdef Block columns, scores, endings
    cdef Size work

    cdef int spend(self, Size work) except -1 nogil
    cdef const u32 *distances(self, Size template, Size edge, Size count, bint backward) except NULL nogil
    cdef int settle(self, Size template, Size first, Size stop, Size low, Size high, Block found) except -1 nogil
    cdef Size longest_at(self, Size template, Ending *ending, Size distance) except -1 nogil
