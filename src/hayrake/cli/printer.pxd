from hayrake.base.memory cimport Block
from hayrake.base.strings cimport Strings
from hayrake.base.types cimport Bytes, Size, i64, u8
from hayrake.jobs.receiver cimport Receiver

cdef u8 *write_number(u8 *out, i64 number) noexcept nogil
cdef u8 *write_bytes(u8 *out, Bytes text, Size size) noexcept nogil
cdef u8 *write_string(u8 *out, Strings strings, Size index) noexcept nogil

cdef class Printer(Receiver):
    cdef Block output
    cdef object write

    cdef u8 *room(self, Size size) except NULL nogil
    cdef void commit(self, const u8 *end) noexcept nogil
