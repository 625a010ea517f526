from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u32
from hayrake.scan.layout cimport ByteTable

cdef class WordTest:
    cdef ByteTable joins
    cdef Block extras
    cdef bint unicode, unspaced_passes, dot_joins
    cdef readonly Size reach

    cdef int is_word(self, u32 character) except -1 nogil
    cdef int opens(self, Bytes edge, Size before, Size after) except -1 nogil
    cdef int closes(self, Bytes edge, Size before, Size after) except -1 nogil
    cdef int parts(self, Bytes edge, Size before, Size after, bint at_start) except -1 nogil
