from hayrake.base.types cimport Bytes, Size
from hayrake.engines.automaton cimport Automaton
from hayrake.engines.engine cimport Engine
from hayrake.engines.layout cimport Hit
from hayrake.engines.records cimport Trace

cdef class AhoCorasick(Engine):
    cdef Automaton automaton
    cdef Size depth, stretch

    cdef Size report(self, Bytes text, Size origin, Size count, Trace *trace, Hit *hits) noexcept nogil
