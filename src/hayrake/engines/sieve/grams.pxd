from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, u8, u16, u64
from hayrake.engines.sieve.layout cimport Band, Filter, Scratch

cdef Size append_zeros(Block filters, Size size) except -1
cdef Filter new_filter(Block filters, Size entries, int gram) except *
cdef void add_grams(const Filter *filter, u8 *filters, Bytes text, Size count) noexcept nogil
cdef Size keep(const Filter *filter, Bytes filters, Bytes text, Size count, Scratch *scratch) noexcept nogil
cdef Size sample(const Filter *filter, Bytes filters, Bytes text, Size size, Size stride, Scratch *scratch) noexcept nogil
cdef int new_offsets(Band *band, Block filters) except -1
cdef void add_offset(const Band *band, u8 *filters, Bytes window, Size offset) noexcept nogil
cdef void mark_starts(const Band *band, Bytes filters, Bytes text, const u16 *windows, Size count, u64 *marks) noexcept nogil
