from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.engine cimport Engine, Workspace
from hayrake.engines.layout cimport Hit
from hayrake.scan.chains cimport Chains
from hayrake.scan.chunk cimport Chunk
from hayrake.scan.finder cimport Finder
from hayrake.scan.prospects cimport Prospects
from hayrake.scan.words cimport WordTest

cdef class ExactFinder(Finder):
    cdef Engine engine
    cdef Chains chains
    cdef Prospects prospects
    cdef readonly Dictionary dictionary
    cdef readonly WordTest words

    cdef Size find(self, Chunk chunk, int want, Size room, Block spans, Workspace workspace) except? -1 nogil
    cdef i64 count(self, Chunk chunk, Block spans, Workspace workspace) except? -1 nogil
    cdef Size first_undecided(self, Chunk chunk) noexcept nogil
    cdef Size find_hits(self, Chunk chunk, Workspace workspace) except -1 nogil
    cdef Size drop_mid_word(self, Chunk chunk, Hit *hits, Size count) noexcept nogil
    cdef Size fit(self, Chunk chunk, Hit *hits, Size count) except -1 nogil
    cdef Size expand(self, Hit *hits, Size count, Size room, Block spans) except -1 nogil
