from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u32
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.sieve.layout cimport ByteWeights

cdef class Alphabet:
    cdef ByteWeights shares
    cdef ByteWeights weights
    cdef readonly double entropy

cdef class WindowChooser:
    cdef Dictionary dictionary
    cdef Alphabet alphabet
    cdef const u32 *keys
    cdef Size count, window, gram, base, reach
    cdef int shift
    cdef Block counts

    cdef Size slot(self, Bytes text) noexcept nogil
    cdef Size best(self, u32 key, Size span, float *gain) noexcept nogil
    cdef float mean_gain(self, Size span) noexcept nogil
