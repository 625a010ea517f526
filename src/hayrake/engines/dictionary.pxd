from hayrake.base.memory cimport Block
from hayrake.base.strings cimport Strings
from hayrake.base.types cimport Bytes, Size, i32, i64, u32

cdef class Dictionary:
    cdef readonly Strings patterns
    cdef readonly dict tables
    cdef readonly Size count, shortest, longest
    cdef Bytes text
    cdef const i64 *bounds
    cdef const u32 *order
    cdef const u32 *shared
    cdef const i32 *shorter
    cdef const i32 *jump
    cdef const i32 *twin

    cdef i32 prefix_within(self, i32 key, Size length) noexcept nogil

cdef void *table(dict[str, Block] tables, str name) except? NULL
