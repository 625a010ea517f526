from hayrake.base.types cimport Bytes, Size, u8
from hayrake.engines.sieve.layout cimport Band, Head, Scratch

cdef float head_cost(int kind, int size) noexcept nogil
cdef void add_to_bucket(Band *band, u8 *filters, Bytes window, int bucket) noexcept nogil
cdef void add_to_registers(Band *band, u8 *filters, Bytes window) noexcept nogil
cdef Size run_vector_head(const Band *band, const Head *head, Bytes filters, Bytes text, Size size, Scratch *scratch) noexcept nogil
