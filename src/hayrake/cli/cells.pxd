from hayrake.base.types cimport Bytes, Size, u8

cdef u8 *write_tsv_cell(u8 *out, Bytes text, Size size) noexcept nogil
cdef u8 *write_json_cell(u8 *out, Bytes text, Size size) noexcept nogil
cdef u8 *write_hex_cell(u8 *out, Bytes text, Size size) noexcept nogil
