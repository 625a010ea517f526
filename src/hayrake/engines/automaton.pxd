from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, i32, u32
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.records cimport Node

cdef class Automaton:
    cdef Bytes classes
    cdef u32 *rows
    cdef Node *nodes
    cdef readonly Size width, dense, sparse
    cdef u32 first_sparse

    cdef u32 step(self, u32 state, u32 letter) noexcept nogil
    cdef i32 key_of(self, u32 state) noexcept nogil
    cdef Block fold_leaves(self)

cdef Size row_bytes_within(Dictionary dictionary, Size depth) except -1
