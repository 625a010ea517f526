from hayrake.base.memory cimport Block
from hayrake.base.strings cimport Strings
from hayrake.base.types cimport Bytes, Size, u8, u64

cdef class Folder:
    cdef bytes stopper_tables
    cdef Bytes stoppers

    cdef Size fold(self, Bytes text, Size size, Block out, Block shrinks) except -1 nogil
    cdef Size fold_marked(self, Size size, Block out, const u64 *marks, Block shrinks) except -1 nogil

cpdef Strings fold_strings(Strings strings)
cpdef Folder folder_for(Strings folded)
