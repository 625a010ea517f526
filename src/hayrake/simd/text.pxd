from hayrake.base.types cimport Bytes, Size, i64, u8, u16, u64

cdef Size encode_utf8(Bytes units, Size count, int width, u8 *out) noexcept nogil
cdef Size lower_ascii(Bytes text, Size size, u8 *out, Bytes stoppers, u64 *found) noexcept nogil
cdef void index_characters(Bytes text, Size size, u64 *leads, i64 *totals) noexcept nogil
cdef Size characters_before(u64 *leads, i64 *totals, Size at) noexcept nogil
cdef Size common_length(Bytes first, Bytes second, Size most) noexcept nogil
cdef Size count_byte(Bytes text, Size size, u8 value) noexcept nogil
cdef Size keep_chosen(const u16 *values, const u64 *masks, Size count, u16 *out) noexcept nogil
cdef Size list_set_bits(const u64 *masks, Size count, u16 *out) noexcept nogil
