from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64
from hayrake.engines.engine cimport Workspace
from hayrake.scan.chunk cimport Chunk
from hayrake.scan.finder cimport Finder
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source

cdef class Part:
    cdef Size start, stop, reached
    cdef Block spans
    cdef i64 total

    cdef int deliver(self, Source source, Sink sink) except -1 nogil

cdef class Worker:
    cdef Finder finder
    cdef Size chunk_size
    cdef Chunk chunk
    cdef Workspace workspace
    cdef Part part
    cdef Source window
    cdef Block window_memory
    cdef Worker next_idle
    cdef object team

    cdef int search(self, Source source, Part part, int want, Size room) except -1 nogil
    cdef Size search_memory(self, Source source, Size start, Size stop, Part part, int want, Size room) except -1 nogil
    cdef int read_window(self, Source source, Size start, Size stop) except -1 nogil
