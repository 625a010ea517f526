from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64
from hayrake.engines.engine cimport Workspace
from hayrake.scan.chunk cimport Chunk, ChunkRule

cdef class Finder:
    cdef readonly ChunkRule rule
    cdef readonly Size chunk_size
    cdef readonly bint has_distances, has_strands

    cpdef Workspace new_workspace(self)
    cdef Size find(self, Chunk chunk, int want, Size room, Block spans, Workspace workspace) except? -1 nogil
    cdef i64 count(self, Chunk chunk, Block spans, Workspace workspace) except? -1 nogil
    cdef Size first_undecided(self, Chunk chunk) noexcept nogil
