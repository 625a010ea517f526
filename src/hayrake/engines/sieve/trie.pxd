from hayrake.base.types cimport Bytes, Size, u16, u32, u64
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.layout cimport Hit
from hayrake.engines.sieve.layout cimport Node, Scratch

cdef class Trie:
    cdef Dictionary dictionary
    cdef const Node *nodes
    cdef const u32 *keys

    cdef void walk(self, Bytes text, const u16 *starts, Size count, Scratch *scratch, Size *budget) noexcept nogil
    cdef Size report(self, Bytes text, const u16 *starts, Size count, Scratch *scratch, Size *budget, Hit *hits, u32 origin) noexcept nogil
    cdef Size confirm(self, Bytes text, Hit *hits, Size count, Size *budget) noexcept nogil

cdef const u64 *multipliers() noexcept nogil
