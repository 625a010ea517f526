# Short names for C types, and for single instructions that every CPU has.
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

ctypedef Py_ssize_t Size
ctypedef uint8_t u8
ctypedef uint16_t u16
ctypedef uint32_t u32
ctypedef uint64_t u64
ctypedef int32_t i32
ctypedef int64_t i64
ctypedef const u8 *Bytes

cdef enum:
    # Every Block can be read and written this far past its end, so that loops can move whole vectors.
    PADDING = 512
    # A byte that is no part of valid UTF-8 decodes to this plus its value.
    INVALID = 0x110000

cdef extern from "hayrake/base/scalar.h" nogil:
    u32 load32(const void *p)
    u64 load64(const void *p)
    void store32(void *p, u32 value)
    void store64(void *p, u64 value)
    u64 swap_bytes(u64 value)
    int lowest_bit(u64 value)
    int highest_bit(u64 value)
    int bit_count(u64 value)
    void prefetch(const void *p)
