from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64
from hayrake.scan.chunk cimport Chunk
from hayrake.scan.exact cimport ExactFinder
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source

cdef class Foresight(Sink):
    cdef Scanner scanner
    cdef ExactFinder finder
    cdef Chunk chunk
    cdef Block spans
    cdef bint at_end, at_dot
    cdef i64 origin
    cdef Size position

    cdef Size foresee(self, Source tail, Sink sink) except -1
    cdef int look_at_end(self, Source tail, Size start, Size stop) except -1
    cdef i64 offset(self) noexcept
    cdef bint any_open(self, i64 first, i64 stop) except -1
    cdef bint is_open(self, Size rival) except -1

cdef Foresight new_foresight(Scanner scanner)
