from hayrake.base.types cimport Bytes, Size
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.engine cimport Engine, Workspace
from hayrake.engines.layout cimport Hit
from hayrake.engines.sieve.layout cimport Race

cdef class Guard:
    cdef Dictionary dictionary
    cdef readonly Engine automaton
    cdef Size credit, allowance
    cdef float fair_steps
    cdef dict locks

    cdef Size budget(self, Race *race, Size starts) noexcept nogil
    cdef int charge(self, Race *race, Size starts, Size steps, double began) except -1 nogil
    cdef int build(self) except -1
    cdef Size scan(self, Race *race, Bytes text, Size starts, Size length, Hit *hits, Workspace workspace) except -1 nogil
    cdef Size memory(self) except -1
