from hayrake.base.types cimport Bytes, Size, u32
from hayrake.engines.automaton cimport Automaton
from hayrake.engines.records cimport Trace

cdef Size stream_count(Automaton automaton) noexcept nogil
cdef u32 run(Automaton automaton, Bytes text, Size size, u32 state, u32 *states) noexcept nogil
cdef Size mark_odd_states(Trace *trace, Size size) noexcept nogil
cdef Size mark_flags(Trace *trace, Size size) noexcept nogil
cdef u32 entry_state(Automaton automaton, Bytes text, Size size, Trace *trace) noexcept nogil
