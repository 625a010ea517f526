from hayrake.base.types cimport Size
from hayrake.scan.finder cimport Finder
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source
from hayrake.scan.worker cimport Worker

cdef Size SMALL
cdef double QUIET_TIME

cdef Size part_size(double pace, Size chunk_size) noexcept nogil
cdef Size room_for(Sink sink) noexcept nogil

cdef class Scanner:
    cdef readonly Finder finder
    cdef readonly int threads
    cdef readonly Size chunk_size
    cdef double least_shared_time
    cdef bint fixed_parts
    cdef Worker idle

    cdef bint takes(self, object text) except -1
    cdef Worker hire(self)
    cdef void rest(self, Worker worker) noexcept
    cpdef int scan(self, Source source, Sink sink) except -1
    cdef double scan_alone(self, Worker worker, Source source, Sink sink) except -1 nogil
    cpdef Size first_undecided(self, Source source, Size start, Size stop) except -1
