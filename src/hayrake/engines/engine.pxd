from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.layout cimport Hit

cdef class Workspace:
    cdef Block scratch, state, hits
    cdef Size lookahead

cdef class Engine:
    cdef readonly Dictionary dictionary
    cdef readonly Size chunk_size

    cdef Size scan(self, Bytes text, Size starts, Size length, Hit *hits, Workspace workspace) except? -1 nogil
