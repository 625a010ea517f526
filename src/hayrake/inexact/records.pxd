from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, u64

cdef int add_record(Block records, u64 major, u64 minor) except -1 nogil
cdef Size sort_records(Block records, Block spare) except -1 nogil
