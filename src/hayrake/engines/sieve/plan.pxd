from hayrake.base.types cimport Size
from hayrake.engines.dictionary cimport Dictionary
from hayrake.engines.sieve.layout cimport Shape

cdef float PROBE_COST

cdef float sample_cost(Size count, Size gram, Size stride) noexcept
cdef Shape best_samples(Size count, Size shortest, double entropy) noexcept
cdef int register_tables(Size count) noexcept
cdef list choose_bands(Dictionary dictionary, double entropy)
