from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u16, u32
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.layout cimport Hit

cdef class Body:
    cdef Dictionary dictionary
    cdef Block words, pending
    cdef Size root_depth, branches

    cdef Size walk(self, Bytes text, Hit *walks, Size count, u16 *live) noexcept nogil
    cdef u32 plant(self, Size first, Size stop) except 0
