from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u32
from hayrake.engines.engine cimport Workspace
from hayrake.inexact.edits cimport Aligner
from hayrake.inexact.symbols cimport Symbols
from hayrake.inexact.templates cimport Templates

cdef class Checker(Workspace):
    cdef Templates templates
    cdef Symbols symbols
    cdef Aligner aligner
    cdef Size low, high, step, capacity
    cdef Block found, regions, latest, spare

    cdef void begin(self, Size low, Size high, Size capacity) noexcept nogil
    cdef int consider(self, Size template, Size start) except -1 nogil
    cdef Size mismatches(self, Size template, Size start, Size rows) noexcept nogil
    cdef int add_region(self, Size template, Size start, Size rows) except -1 nogil
    cdef int settle_regions(self) except -1 nogil
    cdef Size first_open_window(self, Size beyond) noexcept nogil
    cdef Size first_open_region(self, Size beyond) noexcept nogil
