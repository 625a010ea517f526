from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.layout cimport Hit
from hayrake.engines.records cimport Trace

cdef class Body:
    cdef Dictionary dictionary
    cdef Block words, pending, roots
    cdef Size root_depth, branches

    cdef Size walk(self, Bytes text, Hit *walks, Size count, Trace *trace) noexcept nogil
    cdef int plant(self, Size first, Size stop) except -1
